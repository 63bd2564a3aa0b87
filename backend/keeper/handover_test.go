package keeper_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/capability/handover"
	"dsh-keeper/backend/internal/capability/viewer"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

func TestAHandoverInRealDSHKeepsPermissionsPlanModeAndModel(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "preset-gone"}, talk{ID: "permission-gone"}, talk{ID: "model-gone"})
	f.happen("preset-gone", day, [2]string{"agent-preset/selected", `{"agentPreset":"my-reviewer"}`})
	f.happen("permission-gone", day, [2]string{"permission/preset", `{"preset":"reviewed"}`})
	f.happen("model-gone", day, [2]string{"request/header", `{"header":{"config":{"provider":"removed","model":"m"}},"reason":"initial"}`})
	dsh, folder := f.startBridgedDSH(), f.folder("project")
	workspace := dshtest.NewSession{WorkspaceID: f.registry().ByPath(folder).ID}
	choose := func(id, model, effort string) {
		dsh.Call("session.selectModel", map[string]string{"sessionId": id, "provider": "deepseek-official", "model": model, "reasoningEffort": effort}, nil)
	}
	handOver := func(id string) handover.Item {
		started, _ := f.startHandover(id, handover.Request{Language: "en", Confirmed: true})
		if started.NewID != nil {
			dsh.WaitIdle(*started.NewID)
		}
		return started
	}
	lastRequest := func() string { requests := dsh.Model().Requests(); return requests[len(requests)-1].Body }

	old := dsh.CreateSession(workspace)
	dsh.Command(old, "/permission read-only")
	dsh.EnterPlanMode(old)
	choose(old, "deepseek-v4-pro", "low")
	dsh.Say(old, "Review the importer")
	// Choosing a model also makes it DSH's default.
	choose(dsh.CreateSession(workspace), "deepseek-v4-flash", "max")

	keepsItsSetup := func() {
		dsh.Model().Next(dshtest.ToolCall("write", map[string]any{"file_path": "forbidden.txt", "content": "x"}))
		started := handOver(old)
		require.Equal(t, "done", started.Status, started.Why)
		assert.NoFileExists(t, filepath.Join(folder, "forbidden.txt"))
		assert.Equal(t, `["deepseek-v4-pro","low"]`, gjson.Get(lastRequest(), "[model,reasoning_effort]").Raw)
		assert.Contains(t, lastRequest(), "You are in plan mode")
		assert.Contains(t, lastRequest(), "file policy: read-only")
	}
	keepsItsSetup()
	dsh.Stop()
	dsh = f.startBridgedDSH()
	cold := f.read(f.row(old).Log)
	keepsItsSetup()
	assert.Equal(t, cold, f.read(f.row(old).Log))

	dsh.Say(dsh.CreateSession(workspace), "Something else")
	assert.Equal(t, `["deepseek-v4-flash","max"]`, gjson.Get(lastRequest(), "[model,reasoning_effort]").Raw, "the default stays")
	assert.Contains(t, lastRequest(), "file policy: workspace-write")

	before := len(dsh.Sessions())
	assert.Equal(t, "handover-no-permission", handOver("permission-gone").Why.Code)
	assert.Equal(t, "handover-no-model-because", handOver("model-gone").Why.Code)
	assert.Len(t, dsh.Sessions(), before)
	started := handOver("preset-gone")
	require.Equal(t, outcomes{"preset-gone": "done: handover-default-preset"}, outcomesOf([]change.Result{started.Result}))
	assert.Contains(t, *started.Reason, "my-reviewer")
}

func TestTheBriefLeavesOutFilesThatWereRolledBack(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Creates: []string{"made.txt", "removed.txt"}, Edits: []string{"edited.txt"}})
	listed := func() (names []string) {
		brief, err := f.brief(f.reading("a"), "en")
		require.NoError(t, err)
		return regexp.MustCompile(`\w+\.txt`).FindAllString(brief.Text, -1)
	}
	require.NoError(t, os.Remove(f.folder("project/removed.txt")))
	assert.ElementsMatch(t, []string{"made.txt", "edited.txt"}, listed())
	filesOnly := rewindTo("a", 1)
	filesOnly.Rewind.FilesOnly, filesOnly.Tick = true, []string{f.folder("project/edited.txt")}
	f.do(filesOnly)
	assert.Empty(t, listed())
	f.do(restore(f.entries()[0].Entry))
	assert.ElementsMatch(t, []string{"made.txt", "edited.txt"}, listed())
}

func (f *fixture) brief(reading *viewer.Reading, language string) (handover.Brief, error) {
	return f.Handover.Brief(f.t.Context(), reading.Transcript, reading.Conversation, language)
}

func (f *fixture) startHandover(id string, request handover.Request) (handover.Item, string) {
	reading := f.reading(id)
	return f.Handover.Start(f.t.Context(), reading.Transcript, reading.Conversation, request)
}
