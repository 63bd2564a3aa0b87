package filecalls

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/dsh/event"
)

var fileTools = []string{"write", "edit", "str_replace_editor", "apply_patch"}

// ChangesFiles says whether a Reader reports changes for the calls of this tool.
func ChangesFiles(tool string) bool { return slices.Contains(fileTools, tool) }

// Reader pairs calls with their results. The zero Reader is ready for a log's lines, from the start of any turn.
type Reader struct {
	// Cwd gives the conversation's folder as it was at the time of an event. Without it, the header's counts.
	Cwd func(at int64) string
	// KeepReads fills in each Change's Reread and Shown, at the price of holding each file's last text.
	KeepReads bool
	// SkipsReadsOf, if set, says of which files no text is held.
	SkipsReadsOf func(path string) bool
	// Shell lists the calls so far that may have changed files unseen.
	Shell []*Command
	// Seed says what a fork took over. It is final once that has all been added.
	Seed event.Seed

	headerCwd string
	// entered is the folder that an event changed to, while the conversation's own was enteredFrom.
	entered, enteredFrom string
	turn, jobs           int
	open                 map[string]*pending
	reads                map[string]read
}

// pending is a call that waits for its result.
type pending struct {
	Call
	arguments gjson.Result
	cwd       string
	command   *Command
}

// result is what a successful call answered.
type result struct {
	text string
	meta gjson.Result
}

// Add takes the next line, which it does not keep, and gives the changes that this line reports as done.
func (r *Reader) Add(line []byte) []Change {
	kind := event.Type(line)
	r.Seed.Add(kind, line)
	switch {
	case kind == event.Header:
		r.headerCwd = gjson.GetBytes(line, "cwd").Str
	case kind == "working-directory/change" || kind == "workspace-root/change":
		r.entered, r.enteredFrom = gjson.GetBytes(line, "data.cwd").Str, r.ownFolder(event.Time(kind, line))
	case kind == "turn/start":
		r.turn, r.open = int(gjson.GetBytes(line, "data.turn").Int()), nil
	case kind == "job/registered" || kind == "job/settled" || kind == "session/end-seed":
		r.followJobs(kind, line)
	case event.IsCall(kind):
		r.begin(kind, line)
	case event.IsResult(kind) && len(r.open) > 0:
		return r.end(kind, line)
	}
	return nil
}

func (r *Reader) ownFolder(at int64) string {
	if r.Cwd != nil {
		return cmp.Or(r.Cwd(at), r.headerCwd)
	}
	return r.headerCwd
}

func (r *Reader) begin(kind string, line []byte) {
	started := event.CallOf(line)
	call := Call{
		Turn: cmp.Or(int(gjson.GetBytes(line, "data.turn").Int()), r.turn),
		Seq:  gjson.GetBytes(line, "seq").Int(), Time: event.Time(kind, line), ID: started.ID, Tool: started.Tool,
	}
	isCommand := mayChangeUnseen(call.Tool)
	if !isCommand && !ChangesFiles(call.Tool) && (call.Tool != "read" || !r.KeepReads) {
		return
	}
	next := &pending{Call: call, arguments: gjson.Parse(strings.Clone(started.Arguments.Raw)), cwd: r.ownFolder(call.Time)}
	if next.arguments.Type == gjson.String {
		next.arguments = gjson.Parse(next.arguments.Str)
	}
	if r.entered != "" && next.cwd == r.enteredFrom {
		next.cwd = r.entered
	}
	if isCommand {
		next.command = next.asCommand()
		r.Shell = append(r.Shell, next.command)
	}
	if r.open == nil {
		r.open = map[string]*pending{}
	}
	r.open[call.ID] = next
}

func (r *Reader) end(kind string, line []byte) []Change {
	answer := event.ResultOf(line)
	call := r.open[answer.CallID]
	delete(r.open, answer.CallID)
	if call != nil && call.command != nil {
		call.command.EndedAt = event.Time(kind, line)
		return nil
	}
	if call == nil || answer.Failed {
		return nil
	}
	call.EndedAt = event.Time(kind, line)
	done := result{
		text: strings.Clone(answer.Content.Get(`#(type=="text").text`).Str), meta: gjson.Parse(strings.Clone(answer.Meta.Raw)),
	}
	changes := call.changes(done)
	if r.KeepReads {
		r.followReads(call, done, changes)
	}
	return changes
}
