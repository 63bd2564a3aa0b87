package keeper_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/capability/rewind"
	"dsh-keeper/backend/internal/dsh/rules"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

// Every prompt and reply of these tests has a word like this, so that a request shows what the model remembers.
var tagged = regexp.MustCompile(`(ASK|SAY)-\w+`)

// remembered sends one more prompt, and gives the tagged words that reach the model with it.
func remembered(t *testing.T, dsh *dshtest.DSH, id string) string {
	t.Helper()
	before := len(dsh.Model().Requests())
	dsh.Say(id, "Go on")
	require.Len(t, dsh.Model().Requests(), before+1)
	return lastRequest(t, dsh)
}

func lastRequest(t *testing.T, dsh *dshtest.DSH) string {
	t.Helper()
	requests := dsh.Model().Requests()
	messages := gjson.Get(requests[len(requests)-1].Body, "messages")
	assert.Equal(t, messages.Get("#.tool_calls|@flatten|#.id").String(), messages.Get("#.tool_call_id").String(), "calls and results")
	return strings.Join(tagged.FindAllString(messages.Raw, -1), " ")
}

// converse has one turn, which is long enough for a summary to be shorter.
func converse(dsh *dshtest.DSH, id, tag string, tools ...dshtest.Reply) {
	dsh.Model().Next(append(tools, dshtest.Text("SAY-"+tag))...)
	dsh.Say(id, "ASK-"+tag+strings.Repeat(" and so on", 150))
}

func lookAt(name string) dshtest.Reply {
	return dshtest.ToolCall("read", map[string]any{"file_path": name})
}

// steer has a turn with a second human message in its middle, and gives that message's id.
func steer(t *testing.T, dsh *dshtest.DSH, id string) string {
	asked := len(dsh.Model().Requests())
	slow, release := dshtest.Hang(lookAt("notes.txt"))
	dsh.Model().Next(slow, dshtest.Text("SAY-steered"))
	dsh.Prompt(id, "ASK-opening")
	dsh.Await("the first step", func() bool { return len(dsh.Model().Requests()) > asked })
	dsh.Call("session.prompt", map[string]any{
		"sessionId": id, "mode": "steer", "content": []map[string]string{{"type": "text", "text": "ASK-midway"}},
	}, nil)
	release()
	dsh.WaitIdle(id)
	var last string
	for _, event := range dsh.History(id) {
		if source, _ := event.Data["source"].(map[string]any); event.Type == "user/message" && source["kind"] == "user" {
			last, _ = event.Data["id"].(string)
		}
	}
	require.NotEmpty(t, last)
	return last
}

func compactsWell(t *testing.T, dsh *dshtest.DSH, id string) {
	t.Helper()
	dsh.Command(id, "/compact")
	var kinds []string
	for _, event := range dsh.History(id) {
		kinds = append(kinds, event.Type)
	}
	assert.Contains(t, kinds, "compaction/summary")
}

func TestTheModelForgetsExactlyTheRewoundTurnsAndTheFilesGoBack(t *testing.T) {
	t.Parallel()
	const notes = "first line\r\nsecond line\r\n"
	for _, state := range []string{"stopped", "bridged"} {
		t.Run(state, func(t *testing.T) {
			f, folder := openHome(t, tempDir(t)), tempDir(t)
			f.write(filepath.Join(folder, "notes.txt"), notes)
			original := dshtest.Checksums(t, folder)
			dsh := f.startDSH()
			where := dshtest.NewSession{WorkspaceID: dsh.CreateWorkspace(folder)}
			long, steered, crashed := dsh.CreateSession(where), dsh.CreateSession(where), dsh.CreateSession(where)
			converse(dsh, long, "1")
			converse(dsh, long, "2", lookAt("notes.txt"))
			converse(dsh, long, "3")
			converse(dsh, long, "4",
				dshtest.ToolCall("edit", map[string]any{"file_path": "notes.txt", "old_string": "second", "new_string": "wrecked"}),
				dshtest.Subagent("Add a file"),
				dshtest.ToolCall("write", map[string]any{"file_path": "new.txt", "content": "by a subagent\n"}), dshtest.Text("Added."))
			converse(dsh, long, "5")
			midway := steer(t, dsh, steered)
			converse(dsh, crashed, "1")
			dsh.Model().Next(dshtest.Approval("true"))
			dsh.Prompt(crashed, "ASK-2")
			dsh.Await("the unanswered call on disk", func() bool { return strings.Contains(f.lines(crashed), "approval/asked") })
			f.expect(rewindTo(long, 4), outcomes{long: "skipped: never-queued"})
			wrecked := dshtest.Checksums(t, folder)
			require.Len(t, wrecked, 2)
			require.NotEqual(t, original["notes.txt"], wrecked["notes.txt"])
			dsh.Kill()
			if state == "bridged" {
				dsh = f.startBridgedDSH()
			}

			withdraw := rewindTo(long, 2)
			withdraw.Rewind.Only = true
			f.do(withdraw)
			f.do(rewindTo(long, 5))
			assert.Equal(t, wrecked, dshtest.Checksums(t, folder))
			undo := f.do(rewindTo(long, 4)).Undo
			assert.Equal(t, original, dshtest.Checksums(t, folder))
			f.expect(rewindTo(long, 4), outcomes{long: "skipped: rewind-already"})
			assert.Equal(t, 3, strings.Count(f.lines(long), rules.MarkerText))
			f.do(undoing(undo))
			assert.Equal(t, wrecked, dshtest.Checksums(t, folder))
			f.do(rewindTo(crashed, 2))
			f.do(asked{Action: "rewind", IDs: []string{steered}, Rewind: &rewind.Options{Message: midway}})

			want := map[string]string{long: "ASK-1 SAY-1 ASK-3 SAY-3", steered: "ASK-opening", crashed: "ASK-1 SAY-1"}
			if state == "bridged" {
				for id, words := range want {
					assert.Equal(t, words, remembered(t, dsh, id))
				}
				dsh.Stop()
			}
			dsh = f.startDSH()
			for id, words := range want {
				assert.Equal(t, words, remembered(t, dsh, id))
			}
			compactsWell(t, dsh, long)
			compactsWell(t, dsh, crashed)
			dsh.Stop()
			f.expect(rewindTo(long, 3), outcomes{long: "skipped: rewind-compacted"})
		})
	}
}

func TestAResendReplacesTheMessageOrChangesNothing(t *testing.T) {
	t.Parallel()
	f, folder := open(t, talk{ID: "torn", Turns: 2}, talk{ID: "sub", Owner: "torn"}), tempDir(t)
	f.tear("torn")
	f.reopen()
	dsh := f.startBridgedDSH()
	id := dsh.CreateSession(dshtest.NewSession{Cwd: folder})
	converse(dsh, id, "1")
	converse(dsh, id, "2", dshtest.ToolCall("write", map[string]any{"file_path": "draft.txt", "content": "x"}))
	resend := rewindTo(id, 2)

	resend.Rewind.Resend = &rewind.Resend{Text: "ASK-again", Attachments: []bridge.Attachment{{Name: "a.bin", Data: []byte{0, 1}}}}
	f.expect(resend, outcomes{id: "failed: bridge-attachment-kind"})
	assert.NotContains(t, f.lines(id), rules.MarkerText)
	assert.FileExists(t, filepath.Join(folder, "draft.txt"))

	slow, release := dshtest.Hang(dshtest.Text("SAY-again"))
	dsh.Model().Next(slow)
	resend.Rewind.Resend.Attachments[0].Data = []byte("ASK-attached")
	f.do(resend)
	assert.NoFileExists(t, filepath.Join(folder, "draft.txt"))
	f.expect(rewindTo(id, 1), outcomes{id: "skipped: bridge-busy"})
	release()
	dsh.WaitIdle(id)
	assert.Equal(t, "ASK-1 SAY-1 ASK-again ASK-attached", lastRequest(t, dsh))

	f.do(rewindTo(id, 1))
	resend.Rewind.Resend = &rewind.Resend{Text: "ASK-afresh"}
	f.do(resend)
	dsh.WaitIdle(id)
	assert.Equal(t, "ASK-afresh", lastRequest(t, dsh), "with nothing left to hide")

	f.expect(rewindTo("sub", 1), outcomes{"sub": "skipped: rewind-subagent"})
	f.do(rewindTo("torn", 2))
	dsh.Say("torn", "Go on")
	requests := dsh.Model().Requests()
	assert.Equal(t, 1, strings.Count(requests[len(requests)-1].Body, "This reply is invented."))
}

// tear leaves the start of a frame at a log's end, as a crash can.
func (f *fixture) tear(id string) {
	log := f.row(id).Log
	whole := f.read(log)
	require.NoError(f.t, os.WriteFile(log, []byte(whole+whole[:20]), 0o600))
}
