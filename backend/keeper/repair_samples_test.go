package keeper_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

func repair(ids ...string) asked { return asked{Action: "repair", IDs: ids} }

func (f *fixture) damage() []catalog.Finding {
	f.t.Helper()
	findings, err := f.Doctor.CheckDeep(f.t.Context(), nil)
	require.NoError(f.t, err)
	return slices.DeleteFunc(findings, func(finding catalog.Finding) bool { return finding.Kind != "damaged" })
}

// nextRequest runs a turn, and gives the messages that the model was sent.
func nextRequest(dsh *dshtest.DSH, id string) gjson.Result {
	dsh.Say(id, "And now?")
	requests := dsh.Model().Requests()
	return gjson.Get(requests[len(requests)-1].Body, "messages")
}

// compactionFails is false for a conversation whose preset has no /compact, which DSH answers with no value.
func compactionFails(dsh *dshtest.DSH, id string) bool {
	var answer struct{ Result struct{ Kind string } }
	err := dsh.TryCall("commands/execute", map[string]any{"args": map[string]any{"agentId": id, "line": "/compact", "images": []string{}}}, &answer)
	return err != nil || answer.Result.Kind == "error"
}

// promptsIn gives the human messages in the files of a conversation, whatever state they are in.
func (f *fixture) promptsIn(id string) (prompts []string) {
	logs, _ := filepath.Glob(f.home.Join("sessions", "*", id, "session*"))
	for _, log := range logs {
		_, _ = sessionlog.ReadLoosely(f.t.Context(), log, func(line []byte) error {
			if event := gjson.ParseBytes(line); event.Get("data.source.kind").Str == "user" && event.Get("surfaceOp").Str == "append" {
				prompts = append(prompts, event.Get("data.content.0.text").Str)
			}
			return nil
		})
	}
	return prompts
}

// How real DSH shows each fault.
const (
	down     = "does not start"
	shut     = "cannot load it"
	omitted  = "does not list it"
	noDigest = "cannot compact it"
	blank    = "sends an empty message"
)

func showsFault(t *testing.T, home, id string) string {
	copied := tempDir(t)
	require.NoError(t, os.CopyFS(copied, os.DirFS(home)))
	dsh, err := dshtest.TryStart(t, copied)
	if err != nil {
		return down
	}
	defer dsh.Stop()
	switch {
	case listedBy(dsh, id).ID == "":
		return omitted
	case dsh.TryCall("session.history", map[string]string{"sessionId": id}, nil) != nil:
		return shut
	case nextRequest(dsh, id).Get(`#(role=="user")#|#(content=="")`).Exists():
		return blank
	case compactionFails(dsh, id):
		return noDigest
	}
	return ""
}

func TestEveryDamagedSampleFailsInDSHUntilItIsRepaired(t *testing.T) {
	t.Parallel()
	const neighbour = "session-0bb06b35-044f-4a2b-8e93-4cf16b0563d5"
	faults := map[string]string{
		"stale-writer": shut, "false-crash": shut, "numbering-restart": shut, "unknown-event": shut,
		"no-header": down, "one-frame": down, "zeros": down, "plain-as-zstd": down, "both-encodings": down, "copied-folder": down,
		"moved-folder": down, "two-workspaces": down, "cut-registry": down, "empty-patch": down, "missing-plugin": down,
		"wrong-version-name": omitted, "assistant-marker": noDigest, "empty-marker": blank,
	}
	for _, name := range slices.Sorted(maps.Keys(faults)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := openHome(t, dshtest.CopyShared(t, "homes/damaged/"+name))
			id := slices.DeleteFunc(f.all(), func(id string) bool { return id == neighbour })[0]
			before, prompts := f.dshFiles(), f.promptsIn(id)
			require.Equal(t, faults[name], showsFault(t, f.home.Dir, id))

			quick := slices.ContainsFunc(f.findings(), func(finding catalog.Finding) bool { return finding.StopsDSH })
			assert.Equal(t, faults[name] == down, quick)
			damage := f.damage()
			require.Len(t, damage, 1)
			assert.NotEmpty(t, damage[0].Repairs)
			request := repair()
			if name == "unknown-event" {
				assert.Empty(t, f.apply(request).Items)
				request = repair(id)
			}
			f.do(request)
			assert.Empty(t, f.damage())
			repaired := f.dshFiles()
			assert.Empty(t, f.apply(repair()).Items)
			assert.Equal(t, repaired, f.dshFiles())

			f.do(restore(f.entries()[0].Entry))
			undone := f.dshFiles()
			// Taking a newer format's lease leaves its empty file, as it does when DSH takes it.
			maps.DeleteFunc(undone, func(path, _ string) bool { return filepath.Base(path) == moves.LeaseFile })
			assert.Equal(t, before, undone)
			f.do(request)

			dsh := f.startDSH()
			assert.Equal(t, []string{neighbour}, dsh.Workspaces().Archived)
			if name == "zeros" {
				assert.Len(t, dsh.Sessions(), 1)
				return
			}
			sent := nextRequest(dsh, id)
			var said []string
			for _, content := range sent.Get(`#(role=="user")#.content`).Array() {
				said = append(said, content.String())
			}
			seen := slices.DeleteFunc(slices.Clone(prompts), func(prompt string) bool { return !slices.Contains(said, prompt) })
			require.NotEmpty(t, seen)
			if strings.HasSuffix(name, "-marker") {
				assert.Len(t, seen, len(prompts)-1, "the rewound turn stays hidden")
			} else {
				assert.Equal(t, prompts, seen)
			}
			assert.NotContains(t, said, "")
			assert.Len(t, sent.Get(`#(role=="tool")#`).Array(), len(sent.Get(`#.tool_calls|@flatten`).Array()), "one result for each call")
			assert.False(t, compactionFails(dsh, id))
		})
	}
}

func TestWhatDSHWroteIsNoDamage(t *testing.T) {
	t.Parallel()
	for _, home := range []string{"homes/dsh-0.1.0-rc.8/home", "homes/damaged/torn-tail"} {
		assert.Empty(t, openHome(t, dshtest.CopyShared(t, home)).damage(), home)
	}
}
