package keeper_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/capability/uninstall"
)

func TestDSHStartsWithNoTraceOfTheBridgeAfterAnUninstall(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "kept"}, talk{ID: "deleted"})
	const own = "# my own lines\n[]\n"
	patch := f.home.Join("cordis.patch.yml")
	f.write(patch, own)
	f.do(remove("deleted"))
	f.expect(connect, outcomes{"bridge": "done: connect-next-start"})
	dsh := f.startDSH()
	dsh.Await("the bridge to have its services", func() bool { return !f.preview(restore("deleted")).WillQueue })

	removal := uninstall.Uninstall{Homes: []*uninstall.Home{f.Uninstall}, RestoreBin: true}.Apply(t.Context(), nil)
	require.Len(t, removal.Items, 2)
	for _, item := range removal.Items {
		assert.Equal(t, "done", item.Status)
		assert.Nil(t, item.Why)
	}
	assert.Len(t, dsh.Sessions(), 2, "the running DSH has the conversation back")
	dsh.Stop()

	dsh = f.startDSH()
	f.agreesWith(dsh)
	assert.Empty(t, bridge.Find(t.Context(), f.home))
	assert.NotContains(t, dsh.Output(), "keeper-bridge")
	assert.Equal(t, own, f.read(patch))
	require.NoError(t, filepath.WalkDir(f.home.Dir, func(path string, _ os.DirEntry, err error) error {
		assert.NotContains(t, strings.TrimPrefix(path, f.home.Dir), "keeper-bridge")
		return err
	}))
	assert.NoDirExists(t, f.home.Keeper("bridge"))
}

func TestAnUninstallUndoesNoRepair(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "kept"})
	f.write(f.home.Registry(), "{ torn")
	f.do(asked{Action: "repair"})
	repaired := f.read(f.home.Registry())

	removal := uninstall.Uninstall{Homes: []*uninstall.Home{f.Uninstall}, RestoreBin: true}.Apply(t.Context(), nil)
	assert.Empty(t, removal.Items)
	assert.Equal(t, 1, removal.Homes[0].BinEntries)
	assert.DirExists(t, removal.Homes[0].Bin)
	assert.Equal(t, repaired, f.read(f.home.Registry()))
}

func TestACancelledUninstallRemovesNothingMore(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "one"}, talk{ID: "two"})
	f.do(remove("one", "two"))
	f.do(connect)
	ctx, cancel := context.WithCancel(t.Context())
	login := uninstall.Registration{ID: "login", Find: func() ([]string, error) { return []string{"entry"}, nil }}
	uninstall := uninstall.Uninstall{Homes: []*uninstall.Home{f.Uninstall}, Registrations: []uninstall.Registration{login}, RestoreBin: true}
	results := outcomesOf(uninstall.Apply(ctx, func(int, int) { cancel() }).Items)
	assert.Equal(t, "skipped: cancelled", results["bridge"])
	assert.Equal(t, "skipped: cancelled", results["login"])
	assert.Equal(t, "current", f.overview().Bridge)
}
