package keeper_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/handover"
	"dsh-keeper/backend/internal/capability/viewer"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/internal/testkit/logscript"
)

func (f *fixture) reading(id string) *viewer.Reading {
	f.t.Helper()
	reading, err := f.Viewer.Read(f.t.Context(), id, nil)
	require.NoError(f.t, err)
	return reading
}

func (f *fixture) shownTurns(id string) (turns []viewer.Turn) {
	f.t.Helper()
	require.NoError(f.t, f.reading(id).Turns(f.t.Context(), func(turn viewer.Turn) error {
		turns = append(turns, turn)
		return nil
	}))
	return turns
}

func TestShownTurnsAgreeWithWhatDSHRecorded(t *testing.T) {
	t.Parallel()
	type hashes = map[string]*string
	var expected struct {
		Sessions []struct {
			ID, Label     string
			TurnEnds      []string
			RunningAtKill bool
			Files         struct {
				BeforeTurn []struct {
					Turn   int
					Prompt string
					Sha256 hashes
				}
				Final hashes
			}
		}
	}
	f := openHome(t, dshtest.CopyShared(t, "homes/dsh-0.1.0-rc.8/home"))
	require.NoError(t, json.Unmarshal([]byte(f.read(dshtest.Shared(t, "homes/dsh-0.1.0-rc.8/expected.json"))), &expected))
	compared := 0
	for _, want := range expected.Sessions {
		turns := f.shownTurns(want.ID)
		require.Len(t, turns, len(want.TurnEnds), want.Label)
		assert.Nil(t, f.reading(want.ID).Outline().Why, want.Label)
		for at, turn := range turns {
			outcome := &want.TurnEnds[at]
			if want.RunningAtKill && at == len(turns)-1 {
				outcome = nil
			}
			assert.Equal(t, outcome, turn.Outcome, want.Label)
			assert.Len(t, turn.Prompts, 1, want.Label)
		}
		for at, before := range want.Files.BeforeTurn {
			after, turn := want.Files.Final, turns[before.Turn-1]
			if at+1 < len(want.Files.BeforeTurn) {
				after = want.Files.BeforeTurn[at+1].Sha256
			}
			var changed, shown []string
			for path, hash := range before.Sha256 {
				// No log records what a shell command changed.
				if !assert.ObjectsAreEqual(hash, after[path]) && want.Label != "bash" {
					changed = append(changed, path)
				}
			}
			for _, file := range turn.Files {
				shown = append(shown, file.Path)
			}
			assert.Equal(t, before.Prompt, turn.Prompts[0].Text)
			assert.ElementsMatch(t, changed, shown, "%s, turn %d", want.Label, turn.Turn)
			compared += len(changed)
		}
	}
	assert.Greater(t, compared, 10)
}

func TestEveryDamagedHomesConversationsOpen(t *testing.T) {
	t.Parallel()
	homes, err := os.ReadDir(dshtest.Shared(t, "homes/damaged"))
	require.NoError(t, err)
	for _, home := range slices.DeleteFunc(homes, func(entry os.DirEntry) bool { return !entry.IsDir() }) {
		t.Run(home.Name(), func(t *testing.T) {
			f := openHome(t, dshtest.CopyShared(t, "homes/damaged/"+home.Name()))
			prompts, problems := 0, 0
			for _, id := range f.all() {
				for _, turn := range f.shownTurns(id) {
					prompts += len(turn.Prompts)
				}
				opened := f.reading(id)
				row, err := f.Conversations.Row(t.Context(), opened.Conversation, opened.Outline().Why)
				require.NoError(t, err)
				if row.Problem != nil {
					problems++
				}
				assert.Equal(t, home.Name() == "zeros" && !row.Archived, len(f.shownTurns(id)) == 0)
			}
			assert.Positive(t, prompts)
			if slices.Contains([]string{"stale-writer", "false-crash", "numbering-restart", "no-header", "one-frame", "zeros", "plain-as-zstd"}, home.Name()) {
				assert.Equal(t, 1, problems)
			}
		})
	}
}

func TestAHandoverStartsAConversationInRealDSHOnlyWhenConnectedAndConfirmed(t *testing.T) {
	t.Parallel()
	f, folder := openHome(t, tempDir(t)), tempDir(t)
	dsh := f.startDSH()
	old := dsh.CreateSession(dshtest.NewSession{WorkspaceID: dsh.CreateWorkspace(folder), Preset: "minimal"})
	dsh.Say(old, "Sort the invoices by date")
	dsh.Call("session.rename", map[string]any{"sessionId": old, "title": strings.Repeat("数", 26)}, nil)
	dsh.Await("the title to reach the disk", func() bool { row := f.row(old); return row.Title != nil && len(*row.Title) == 78 })

	request := handover.Request{Language: "zh-CN", Confirmed: true}
	refused, _ := f.startHandover(old, request)
	assert.Equal(t, outcomes{old: "skipped: handover-not-connected"}, outcomesOf([]change.Result{refused.Result}))
	assert.Empty(t, f.queue().Items)

	f.connectTo(dsh)
	f.do(archive(old))
	preview, _ := f.startHandover(old, handover.Request{Language: "zh-CN"})
	assert.Equal(t, "planned", preview.Status)
	empty, _ := f.startHandover(old, handover.Request{Brief: new(" "), Language: "en", Confirmed: true})
	assert.Equal(t, "handover-empty", empty.Why.Code)
	require.Len(t, dsh.Sessions(), 1)

	brief, err := f.brief(f.reading(old), "zh-CN")
	require.NoError(t, err)
	started, url := f.startHandover(old, request)
	require.Equal(t, "done", started.Status, started.Why)
	id := *started.NewID
	assert.Equal(t, brief.Text, f.shownTurns(id)[0].Prompts[0].Text)
	assert.Contains(t, url, id)
	dsh.WaitIdle(id)
	requests := dsh.Model().Requests()
	assert.Equal(t, id, requests[len(requests)-1].SessionID)
	assert.Contains(t, requests[len(requests)-1].Body, "Sort the invoices by date")
	assert.Equal(t, "新对话-"+strings.Repeat("数", 23), listedBy(dsh, id).Title)
	assert.Equal(t, brief.Title, listedBy(dsh, id).Title)
	assert.Contains(t, dsh.Workspaces().Items[0].SessionIDs, id)
	assert.Contains(t, f.lines(id), `"agentPreset":"minimal"`)
}

func TestAMovedConversationShowsItsFilesWhereTheyNowAre(t *testing.T) {
	t.Parallel()
	f, from, to := openHome(t, tempDir(t)), tempDir(t), tempDir(t)
	dir := f.home.SessionFolder(to, "moved")
	log := logscript.New(t, filepath.Join(dir, "session.v4.jsonl.zstd"), "moved", to).Turn("Edit")
	for _, name := range []string{"went.txt", "stayed.txt"} {
		log.Call("edit", logscript.Object{"file_path": name, "old_string": "a", "new_string": "b"}, "", false)
	}
	log.End("completed")
	record, err := json.Marshal(logscript.Object{"version": 1, "moves": []logscript.Object{{"at": log.Now, "from": from, "to": to, "files": []string{"went.txt"}}}})
	require.NoError(t, err)
	f.write(filepath.Join(dir, "keeper-moves.json"), string(record))
	files := f.shownTurns("moved")[0].Files
	assert.Equal(t, []string{filepath.Join(to, "went.txt"), filepath.Join(from, "stayed.txt")}, []string{files[0].Path, files[1].Path})
}
