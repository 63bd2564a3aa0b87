package keeper_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/dsh/surface"
	"dsh-keeper/backend/internal/fsx"
)

// liveTurn adds a turn to a conversation's log as it happens, so that the times of events and of files agree.
type liveTurn struct {
	*fixture
	cwd         string
	number, seq int
	lines       []byte
}

func (f *fixture) turn(id string, number int, work func(*liveTurn)) {
	log := f.row(id).Log
	fold, _, err := surface.Read(f.t.Context(), log)
	require.NoError(f.t, err)
	turn := &liveTurn{fixture: f, cwd: *f.row(id).Cwd, number: number, seq: fold.NextSeq()}
	turn.add("turn/start", `{"turn":%d}`, number)
	// A file system's clock moves in ticks, and DSH takes longer than one to come to a call.
	time.Sleep(20 * time.Millisecond)
	turn.add("step/start", `{"turn":%d,"step":1}`, number)
	work(turn)
	turn.add("step/end", `{"turn":%d,"step":1}`, number)
	turn.add("turn/end", `{"turn":%d,"reason":{"kind":"completed"}}`, number)
	f.write(log, string(sessionlog.AppendFrame([]byte(f.read(log)), turn.lines)))
	time.Sleep(20 * time.Millisecond)
	f.reopen()
}

func (l *liveTurn) add(kind, data string, values ...any) {
	onSurface := map[bool]string{true: `,"surfaceOp":"append"`}[strings.HasSuffix(kind, "/message") || kind == "tool/result"]
	l.lines = fmt.Appendf(l.lines, `{"type":%q,"seq":%d,"time":%d,"data":%s%s}`+"\n", kind, l.seq, time.Now().UnixMilli(), fmt.Sprintf(data, values...), onSurface)
	l.seq++
}

func (l *liveTurn) call(name, arguments, result string, work func()) {
	id := fmt.Sprint("call-", l.seq)
	l.add("assistant/message", `{"turn":%d,"step":1,"message":{"id":"m%d","role":"assistant","source":{"kind":"model","provider":"mock","model":"small"},`+
		`"content":[{"type":"tool-call","id":%q,"name":%q,"arguments":%q}]}}`, l.number, l.seq, id, name, arguments)
	l.add("tool/call", `{"turn":%d,"step":1,"callId":%q,"name":%q,"arguments":%q}`, l.number, id, name, arguments)
	work()
	l.add("tool/result", `{"turn":%d,"step":1,"message":{"id":"m%d","role":"user","source":{"kind":"tool","callId":%q},`+
		`"content":[{"type":"tool-result","toolCallId":%[3]q,"content":[{"type":"text","text":%q}]}]}}`, l.number, l.seq, id, result)
}

func (l *liveTurn) run(command string, work func()) {
	l.call("bash", fmt.Sprintf(`{"command":%q}`, command), "", work)
}

func (l *liveTurn) create(name string) {
	path := name
	if !filepath.IsAbs(name) {
		path = filepath.Join(l.cwd, name)
	}
	l.call("write", fmt.Sprintf(`{"file_path":%q,"content":"made\n"}`, path), "<path>"+path+"</path>\n<content>\nCreated file\n</content>",
		func() { l.write(path, "made\n") })
}

func foldersIn(t *testing.T, root string) (names []string) {
	require.NoError(t, filepath.WalkDir(root, func(path string, entry os.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != root {
			names = append(names, filepath.ToSlash(path[len(root)+1:]))
		}
		return err
	}))
	return names
}

func TestOnlyTheFoldersThatTheSpanMadeGoWithItsFiles(t *testing.T) {
	t.Parallel()
	for action, left := range map[string][]string{
		"rewind": {"between", "earlier", "mine", "redone", "shared"},
		"delete": {"between", "mine", "redone", "shared"},
		"move":   {"between", "mine", "redone", "shared"},
	} {
		t.Run(action, func(t *testing.T) {
			f := openSpec(t, sample.Spec{Workspaces: []string{"old", "new"}, Conversations: []talk{{ID: "a"}}})
			project := *f.row("a").Cwd
			at := func(name string) string { return filepath.Join(project, name) }
			mkdir := func(name string) { require.NoError(t, os.MkdirAll(at(name), 0o700)) }
			mkdir("mine")
			mkdir("redone")
			if fsx.CreationTime(at("mine")).IsZero() {
				t.Skip("this file system does not say when a folder was made")
			}
			f.turn("a", 2, func(turn *liveTurn) { turn.run("mkdir earlier", func() { mkdir("earlier") }) })
			f.turn("a", 3, func(turn *liveTurn) {
				turn.run("mkdir -p by/command", func() { mkdir("by/command") })
				turn.run("rm -r redone", func() { require.NoError(t, os.Remove(at("redone"))) })
				for _, name := range []string{"new/deep/a", "new/b", "mine/sub/c", "earlier/d", "shared/e", "by/command/f", "redone/g"} {
					turn.create(name)
				}
			})
			mkdir("between")
			f.write(at("shared/theirs"), "the user's")
			f.turn("a", 4, func(turn *liveTurn) { turn.create("between/h") })
			before := foldersIn(t, project)

			target := f.registry().Workspaces[1].Path
			request := map[string]asked{
				"rewind": rewindTo("a", 3), "delete": withFiles(remove("a")), "move": {Action: "move", IDs: []string{"a"}, Folder: target, WithFiles: true},
			}[action]
			request.Tick = []string{at("redone/g")}
			plan := f.do(request)
			assert.Equal(t, left, foldersIn(t, project))
			switch action {
			case "rewind":
				f.do(undoing(plan.Undo))
			case "delete":
				f.do(restore("a"))
			default:
				request.Folder, request.Tick = project, []string{filepath.Join(target, "redone", "g")}
				f.do(request)
				assert.Empty(t, foldersIn(t, target), "the first move made them")
			}
			assert.Equal(t, before, foldersIn(t, project))
			assert.Equal(t, "made\n", f.read(at("new/deep/a")))
			if action == "rewind" {
				f.do(request)
				assert.Equal(t, left, foldersIn(t, project), "again, after the Undo")
			}
		})
	}
}
