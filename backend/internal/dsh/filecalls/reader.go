package filecalls

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"
)

var (
	fileTools  = []string{"write", "edit", "str_replace_editor", "apply_patch"}
	shellTools = []string{"bash", "pwsh", "powershell", "shell", "exec_command"}
)

// ChangesFiles says whether a Reader reports changes for the calls of this tool.
func ChangesFiles(tool string) bool { return slices.Contains(fileTools, tool) }

// Reader pairs calls with their results. The zero Reader is ready for a log's lines, from the start of any turn.
type Reader struct {
	// Cwd gives the conversation's folder as it was at the time of an event. Without it, the header's counts.
	Cwd func(at int64) string
	// KeepReads fills in each Change's Reread and Shown, at the price of holding each file's last text.
	KeepReads bool
	// Shell lists the calls so far that ran commands, whose changes to files no log records.
	Shell []Call
	// Inherited counts the events that a fork took over from its parent. It is final once they have all been added.
	Inherited int64

	headerCwd string
	// entered is the folder that an event changed to, while the conversation's own was enteredFrom.
	entered, enteredFrom string
	turn                 int
	open                 map[string]*pending
	reads                map[string]read
}

// pending is a call that waits for its result.
type pending struct {
	Call
	arguments gjson.Result
	cwd       string
}

// result is what a successful call answered.
type result struct {
	text string
	meta gjson.Result
}

// Add takes the next line, which it does not keep, and gives the changes that this line reports as done.
func (r *Reader) Add(line []byte) []Change {
	switch gjson.GetBytes(line, "type").Str {
	case "session":
		r.headerCwd, r.Inherited = gjson.GetBytes(line, "cwd").Str, gjson.GetBytes(line, "seedLength").Int()
	case "session/end-seed":
		if gjson.GetBytes(line, "data.inherited").Bool() {
			r.Inherited = gjson.GetBytes(line, "seq").Int()
		}
	case "working-directory/change", "workspace-root/change":
		r.entered, r.enteredFrom = gjson.GetBytes(line, "data.cwd").Str, r.ownFolder(gjson.GetBytes(line, "time").Int())
	case "turn/start":
		r.turn, r.open = int(gjson.GetBytes(line, "data.turn").Int()), nil
	case "tool/call", "tool/code-dispatch-start", "tool/ptc-dispatch-start":
		r.begin(gjson.ParseBytes(line))
	case "tool/result", "tool/code-dispatch", "tool/ptc-dispatch":
		if len(r.open) > 0 {
			return r.end(gjson.ParseBytes(line))
		}
	}
	return nil
}

func (r *Reader) ownFolder(at int64) string {
	if r.Cwd != nil {
		return cmp.Or(r.Cwd(at), r.headerCwd)
	}
	return r.headerCwd
}

func (r *Reader) begin(event gjson.Result) {
	data := event.Get("data")
	call := Call{
		Turn: cmp.Or(int(data.Get("turn").Int()), r.turn),
		Seq:  event.Get("seq").Int(), Time: event.Get("time").Int(),
		ID:   own(cmp.Or(data.Get("subCallId").Str, data.Get("callId").Str)),
		Tool: own(data.Get("name").Str),
	}
	if slices.Contains(shellTools, call.Tool) {
		r.Shell = append(r.Shell, call)
	}
	if !ChangesFiles(call.Tool) && (call.Tool != "read" || !r.KeepReads) {
		return
	}
	next := &pending{Call: call, arguments: data.Get("arguments"), cwd: r.ownFolder(call.Time)}
	if next.arguments.Type == gjson.String {
		next.arguments = gjson.Parse(next.arguments.Str)
	}
	if r.entered != "" && next.cwd == r.enteredFrom {
		next.cwd = r.entered
	}
	if r.open == nil {
		r.open = map[string]*pending{}
	}
	r.open[call.ID] = next
}

func (r *Reader) end(event gjson.Result) []Change {
	data := event.Get("data")
	// Nested calls and the earliest logs have the answer in the event, format 4 in a message, the rest in its one block.
	answer := data
	if message := data.Get("message"); message.Exists() {
		answer = message
		if block := message.Get("content.0"); block.Get("type").Str == "tool-result" {
			answer = block
		}
	}
	id := cmp.Or(answer.Get("subCallId").Str, answer.Get("toolCallId").Str, answer.Get("callId").Str,
		data.Get("message.source.callId").Str)
	call := r.open[id]
	delete(r.open, id)
	if call == nil || answer.Get("isError").Bool() || data.Get("error").IsObject() {
		return nil
	}
	call.EndedAt = event.Get("time").Int()
	done := result{text: answer.Get(`content.#(type=="text").text`).Str, meta: data.Get("meta")}
	changes := call.changes(done)
	if r.KeepReads {
		r.followReads(call, done, changes)
	}
	return changes
}
