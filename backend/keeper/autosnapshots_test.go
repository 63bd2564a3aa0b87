package keeper_test

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/autoarchive"
	"dsh-keeper/backend/internal/change"
)

func (f *fixture) snapshotsOf(id string) string { return filepath.Join(f.dir(id), "history-file") }

func TestARunTakesOldSnapshotsOnlyOnceThatJobIsOn(t *testing.T) {
	t.Parallel()
	f := open(t,
		talk{ID: "old", Idle: 31 * day, Snapshots: 2}, talk{ID: "helper", Owner: "old", Idle: 31 * day, Snapshots: 1},
		talk{ID: "parent", Idle: 31 * day}, talk{ID: "only-helper", Owner: "parent", Idle: 31 * day, Snapshots: 1},
		talk{ID: "archived", Archived: true, Idle: 31 * day, Snapshots: 1}, talk{ID: "young", Idle: 29 * day, Snapshots: 1},
		talk{ID: "starred", Favorite: true, Idle: 31 * day, Snapshots: 1}, talk{ID: "none", Idle: 31 * day},
	)
	f.set("deleteTo", "bin")
	f.set("autoArchiveProtectFavorites", "off")
	logs, before := f.logs(), f.dshFiles()
	preview := func(request *autoarchive.Request) []change.Result {
		plan, err := f.Service.Preview(t.Context(), request)
		require.NoError(t, err)
		return plan.Items
	}
	assert.Empty(t, preview(&autoarchive.Request{Scheduled: true}))
	assert.Len(t, preview(&autoarchive.Request{Job: "clean-snapshots"}), 3)
	assert.Equal(t, before, f.dshFiles())

	f.set("autoCleanSnapshots", "on")
	assert.Equal(t, outcomes{
		"old": "due", "parent": "due", "archived": "due",
		"young": "waiting: not-idle", "starred": "protected: auto-favorite", "none": "exempt: auto-archive-off",
	}, f.eligibility())
	f.expect(autoRun, outcomes{"old": "done", "parent": "done", "archived": "done"})
	for _, id := range []string{"old", "helper", "only-helper", "archived"} {
		assert.NoDirExists(t, f.snapshotsOf(id))
	}
	assert.DirExists(t, f.snapshotsOf("young"))
	assert.DirExists(t, f.snapshotsOf("starred"))
	assert.Len(t, f.entries(), 4)
	maps.DeleteFunc(logs, func(path, _ string) bool {
		return strings.Contains(path, "history-file") && !strings.Contains(path, "young") && !strings.Contains(path, "starred")
	})
	assert.Equal(t, logs, f.logs())
	assert.False(t, f.row("old").Archived)

	f.do(restore("archived"))
	assert.Equal(t, "waiting: not-idle", f.eligibility()["archived"], "what the user brought back is not taken again at once")
}

func TestAConversationThatIsDueForTwoJobsIsArchivedFirst(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Idle: 31 * day, Snapshots: 1})
	f.set("autoArchive", "on")
	f.set("autoCleanSnapshots", "on")
	f.set("deleteTo", "bin")
	f.do(autoRun)
	assert.True(t, f.row("a").Archived)
	assert.DirExists(t, f.snapshotsOf("a"))
	f.do(autoRun)
	assert.NoDirExists(t, f.snapshotsOf("a"))
}
