package dshtest

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestListsSurviveARestart(t *testing.T) {
	home := t.TempDir()
	project, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	first := Start(t, home)
	workspace := first.CreateWorkspace(project)
	grouped := first.CreateSession(NewSession{WorkspaceID: workspace})
	ungrouped := first.CreateSession(NewSession{Cwd: project})
	first.Say(grouped, "Sort the invoices")
	first.Say(ungrouped, "整理发票")
	first.Call("workspace.archiveSession", object{"sessionId": grouped}, nil)
	first.Stop()
	require.Error(t, first.TryCall("session.list", nil, nil))

	second := Start(t, home)
	titles := map[string]string{}
	for _, session := range second.Sessions() {
		titles[session.ID] = session.Title
		assert.Equal(t, project, session.Cwd)
	}
	assert.Equal(t, map[string]string{grouped: "Sort the invoices", ungrouped: "整理发票"}, titles)
	assert.Equal(t, Workspaces{
		Items:    []Workspace{{ID: workspace, Path: project, Title: filepath.Base(project), SessionIDs: []string{grouped}}},
		Archived: []string{grouped},
	}, second.Workspaces())

	var refusal *RefusalError
	require.ErrorAs(t, second.TryCall("session.history", object{"sessionId": "absent"}, nil), &refusal)
	assert.NotEmpty(t, refusal.Code)
}

func TestBootFailureHasTheOutput(t *testing.T) {
	home := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(home, "storages"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(home, "storages", "workspace.json"), []byte("{"), 0o600))
	_, err := TryStart(t, home)
	require.ErrorContains(t, err, "workspace")
}

func TestScriptedReplies(t *testing.T) {
	dsh := Start(t, t.TempDir())
	project := t.TempDir()
	begin := func(replies ...Reply) string {
		id := dsh.CreateSession(NewSession{Cwd: project})
		dsh.Model().Next(replies...)
		dsh.Prompt(id, "Go on")
		return id
	}
	awaitEvent := func(id, kind string) (event Event) {
		dsh.Await(kind, func() bool {
			events := dsh.History(id)
			at := slices.IndexFunc(events, func(e Event) bool { return e.Type == kind })
			if at >= 0 {
				event = events[at]
			}
			return at >= 0
		})
		return event
	}
	isRunning := func(id string) bool {
		return slices.ContainsFunc(dsh.Sessions(), func(s Session) bool { return s.ID == id && s.Running })
	}

	writer := begin(ToolCall("write", object{"file_path": "note.txt", "content": "hello"}), Text("Written."))
	dsh.WaitIdle(writer)
	assert.FileExists(t, filepath.Join(project, "note.txt"))
	require.Len(t, dsh.Model().Requests(), 2)
	assert.Equal(t, writer, dsh.Model().Requests()[1].SessionID)
	assert.Contains(t, dsh.Model().Requests()[1].Body, "note.txt")

	failed := begin(Failure("out of tea"))
	assert.Subset(t, awaitEvent(failed, "turn/end").Data["reason"], object{"kind": "error"})

	hang, release := Hang(Text("At last."))
	slow := begin(hang)
	assert.True(t, isRunning(slow), "WaitIdle relies on a turn running as soon as its prompt is accepted")
	release()
	assert.Subset(t, awaitEvent(slow, "turn/end").Data["reason"], object{"kind": "completed"})

	approving := begin(Approval("true"))
	awaitEvent(approving, "approval/asked")
	asking := begin(Question("Which one?", "Left", "Right"))
	awaitEvent(asking, "tool/call")
	never, _ := Hang(Text("Never said."))
	begin(never)
	dsh.Await("the last request", func() bool { return len(dsh.Model().Requests()) == 7 })
	assert.True(t, isRunning(approving))
	assert.True(t, isRunning(asking))
}
