package keeper_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/wording"
)

// The window counts what a button will do from these reasons, without a preview.
func TestTheListsGiveTheRefusalsThatAPreviewWould(t *testing.T) {
	t.Parallel()
	f := openSpec(t, sample.Spec{
		Conversations: []talk{
			{ID: "free", Snapshots: 1}, {ID: "star", Snapshots: 1, Favorite: true}, {ID: "scheduled", Snapshots: 1},
			{ID: "future", Format: 5}, {ID: "binned"}, {ID: "awaited"},
		},
		Files: map[string]string{
			"storages/schedule.json": `{"tables":{"tasks":{"t":{"status":"active","target":{"sessionId":"scheduled"},"record":{"title":"Nightly"}}}}}`,
		},
	})
	f.do(remove("binned", "awaited"))
	f.fakeHost()
	f.expect(restore("awaited"), outcomes{"awaited": waitsForDSH})

	listed := map[string]map[string]*wording.Reason{"archive": {}, "delete": {}, "clean-snapshots": {}, "purge": {}}
	for _, id := range f.all() {
		listed["archive"][id], listed["delete"][id] = f.row(id).ArchiveRefusal, f.row(id).Undeletable
	}
	snapshots, err := f.Conversations.Snapshots(t.Context())
	require.NoError(t, err)
	for _, snapshot := range snapshots {
		listed["clean-snapshots"][snapshot.ID] = snapshot.Undeletable
	}
	protected, err := f.Bin.Protected(t.Context())
	require.NoError(t, err)
	for _, entry := range f.entries() {
		listed["purge"][entry.Entry] = protected[entry.Entry]
	}

	refused := map[string]int{}
	for action, reasons := range listed {
		for id, reason := range reasons {
			item := f.preview(asked{Action: action, IDs: []string{id}}).Items[0]
			if reason == nil {
				assert.EqualValues(t, "planned", item.Status, "%s %s", action, id)
			} else {
				refused[action]++
				assert.Equal(t, reason, item.Why, "%s %s", action, id)
			}
		}
	}
	assert.Equal(t, map[string]int{"archive": 2, "delete": 3, "clean-snapshots": 2, "purge": 1}, refused)
}
