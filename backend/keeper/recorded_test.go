package keeper_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

type recorded struct {
	ID                                    string
	Title, Cwd, Workspace, Origin, Parent *string
	Archived, Blank                       bool
	UpdatedAt                             int64
	Log                                   string
}

func TestTheListAgreesWithWhatDSHRecorded(t *testing.T) {
	t.Parallel()
	for name, cached := range map[string]bool{"from the cache": true, "from the logs alone": false} {
		t.Run(name, func(t *testing.T) {
			f := openHome(t, dshtest.CopyShared(t, "homes/dsh-0.1.0-rc.8/home"))
			if !cached {
				require.NoError(t, os.Remove(f.home.CacheFile()))
			}
			var expected struct{ Sessions []recorded }
			require.NoError(t, json.Unmarshal([]byte(f.read(dshtest.Shared(t, "homes/dsh-0.1.0-rc.8/expected.json"))), &expected))
			require.NotEmpty(t, expected.Sessions)
			require.Len(t, f.all(), len(expected.Sessions))
			for _, want := range expected.Sessions {
				row := f.row(want.ID)
				want.Log = f.home.Join(want.Log)
				assert.Equal(t, want, recorded{
					row.ID, row.Title, row.Cwd, row.Workspace, row.Origin, row.Parent, row.Archived, row.Blank, *row.LastActivityAt, row.Log,
				})
				assert.Nil(t, row.Problem)
				assert.False(t, row.Running, "a turn left open on disk is not running")
			}
		})
	}
}

func TestDamagedHomesListAndSayWhetherDSHStarts(t *testing.T) {
	t.Parallel()
	for name, stopsDSH := range map[string]bool{
		"no-header": true, "one-frame": true, "zeros": true, "plain-as-zstd": true, "both-encodings": true, "copied-folder": true,
		"moved-folder": true, "two-workspaces": true, "cut-registry": true,
		"torn-tail": false, "stale-writer": false, "unknown-event": false, "wrong-version-name": false, "empty-marker": false,
	} {
		t.Run(name, func(t *testing.T) {
			f := openHome(t, dshtest.CopyShared(t, filepath.Join("homes", "damaged", name)))
			assert.Len(t, f.ids(conversations.Filter{}), 2)
			assert.Equal(t, stopsDSH, slices.ContainsFunc(f.findings(), func(finding catalog.Finding) bool { return finding.StopsDSH }))
		})
	}
}
