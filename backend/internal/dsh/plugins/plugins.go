// Package plugins reads the files that the community plugins keep. Keeper never writes them.
package plugins

import (
	"cmp"
	"os"
	"path/filepath"
	"time"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

const knownVersion = 1

// ForgeFolder holds the forge's state.
type ForgeFolder string

// The forge's files: its stars, its rules for ticking old snapshots and old archived conversations, and whether it
// recycles the snapshots of what is archived.
const (
	ForgeFavorites      = "favorites.json"
	ForgeSnapshotPolicy = "snapshot-policy.json"
	ForgeDeletePolicy   = "archive-delete-policy.json"
	ForgePurgePolicy    = "archive-purge-policy.json"
)

// FindForge gives a folder under the user's own home, even when DSH's home is elsewhere.
func FindForge() ForgeFolder {
	user, _ := os.UserHomeDir()
	return ForgeFolder(cmp.Or(os.Getenv("DSH_AFF_STATE_ROOT"), filepath.Join(user, ".dsh", "data", packages[Forge])))
}

// Path gives one of its files.
func (f ForgeFolder) Path(name string) string { return filepath.Join(string(f), name) }

// Favorites gives when each conversation was starred in the forge, or 0 if that is not known.
// The keys are bare ids, because the forge stores either spelling.
func (f ForgeFolder) Favorites() (map[string]int64, error) {
	var file struct {
		Favorites map[string]struct{ At string }
	}
	path := f.Path(ForgeFavorites)
	text, err := fsx.ReadVersioned(path, knownVersion, &file)
	if err != nil {
		return nil, err
	}
	if text != nil && file.Favorites == nil {
		return nil, wording.New("json-missing-key", "path", path, "key", "favorites")
	}
	starred := make(map[string]int64, len(file.Favorites))
	for id, favorite := range file.Favorites {
		starred[layout.Bare(id)] = 0
		if at, err := time.Parse(time.RFC3339, favorite.At); err == nil {
			starred[layout.Bare(id)] = at.UnixMilli()
		}
	}
	return starred, nil
}

// SessionToolsLocks gives the bare ids of the conversations that were locked in session-tools. It keeps no times, so all are 0.
func SessionToolsLocks(home layout.Home) (map[string]int64, error) {
	var file struct{ Locked []string }
	if _, err := fsx.ReadVersioned(home.SessionToolsState(), knownVersion, &file); err != nil {
		return nil, err
	}
	locked := make(map[string]int64, len(file.Locked))
	for _, id := range file.Locked {
		locked[layout.Bare(id)] = 0
	}
	return locked, nil
}
