package keeper_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

// startSecondGeneration connects the home to the stand-in for DSH 0.2, which knows these conversations.
func (f *fixture) startSecondGeneration(ids ...string) *dshtest.Script {
	f.t.Helper()
	require.NoError(f.t, bridge.Install(f.home))
	dsh, _ := dshtest.StartSecondGeneration(f.t, f.home.Dir, tempDir(f.t), "desktop")
	for _, id := range ids {
		dsh.Do(`dsh.store(%q)`, id)
	}
	require.Eventually(f.t, func() bool { return len(bridge.Find(f.t.Context(), f.home)) == 1 }, waitLimit, 10*time.Millisecond)
	return dsh
}

func TestALogThatTheHoldConvertsIsMovedAndDeletedWithItsConversion(t *testing.T) {
	t.Parallel()
	f := openSpec(t, sample.Spec{Workspaces: []string{"old", "new"}, Conversations: []talk{{ID: "moved"}, {ID: "deleted", Ungrouped: true}}})
	source, target := f.registry().Listing("moved"), f.registry().Workspaces[1]
	dsh := f.startSecondGeneration("deleted")
	dsh.Do(`[dsh.store('moved', {cwd: %[1]q}), void await dsh.registry.create(%[1]q, %[2]q)]`, target.Path, target.ID)
	for _, id := range f.all() {
		var frames []byte
		_, err := sessionlog.ReadLoosely(t.Context(), f.row(id).Log, func(line []byte) error {
			frames = sessionlog.AppendFrame(frames, []byte(strings.Replace(strings.TrimSpace(string(line)), `"version":0`, `"version":4`, 1)+"\n"))
			return nil
		})
		require.NoError(t, err)
		converted := filepath.Join(tempDir(t), id)
		f.write(converted, string(frames))
		dsh.Do(`void dsh.conversions.set(%q, [%q, %q])`, id, converted, filepath.Join(f.dir(id), "session.v4.jsonl.zstd"))
	}

	f.do(asked{Action: "move", IDs: []string{"moved"}, Folder: target.Path})
	f.do(remove("deleted"))
	f.do(restore("deleted"))
	for id, cwd := range map[string]string{"moved": target.Path, "deleted": source.Path} {
		for _, name := range []string{"session.jsonl.zstd", "session.v4.jsonl.zstd"} {
			header, fault := sessionlog.ReadHeader(filepath.Join(f.dir(id), name))
			require.Nil(t, fault)
			assert.Equal(t, cwd, header.Cwd, name)
		}
	}
}
