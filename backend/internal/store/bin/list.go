package bin

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// Lister lists a bin, and reads a manifest again only when it has changed. The entries that it gives are shared.
type Lister struct {
	mutex sync.Mutex
	known map[string]listed
}

type listed struct {
	stamp fsx.Stamp
	entry *Entry
}

// List gives the entries, newest first.
func (l *Lister) List(home layout.Home) ([]*Entry, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	folders, err := os.ReadDir(Folder(home))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var entries []*Entry
	known, taken := map[string]listed{}, map[string]bool{}
	for _, folder := range folders {
		if !folder.IsDir() || strings.HasPrefix(folder.Name(), ".") {
			continue
		}
		dir := filepath.Join(Folder(home), folder.Name())
		now := listed{stamp: fsx.StampOf(filepath.Join(dir, ManifestFile)), entry: l.known[dir].entry}
		if now.entry == nil || now.entry.Err != nil || now.stamp != l.known[dir].stamp {
			now.entry = Open(dir)
		}
		if now.entry == nil {
			continue
		}
		known[dir] = now
		entry := *now.entry
		// A copied folder has its original's id.
		if taken[entry.Entry] {
			entry.Entry = folder.Name()
		}
		taken[entry.Entry] = true
		entries = append(entries, &entry)
	}
	l.known = known
	slices.SortStableFunc(entries, func(a, b *Entry) int { return cmp.Compare(b.DeletedAt, a.DeletedAt) })
	return entries, nil
}

// Find takes an entry's id or its conversation's. Of several entries, the one with the conversation itself is meant.
func Find(entries []*Entry, id string) (*Entry, error) {
	var all, whole []*Entry
	for _, entry := range entries {
		if entry.Entry == id {
			return entry, nil
		}
		if id != "" && entry.ID == id {
			all = append(all, entry)
			if entry.Kind == Conversation {
				whole = append(whole, entry)
			}
		}
	}
	switch {
	case len(all) == 0:
		return nil, ErrNotFound.New("id", id)
	case len(all) == 1:
		return all[0], nil
	case len(whole) == 1:
		return whole[0], nil
	}
	var names []string
	for _, entry := range all {
		names = append(names, entry.Entry)
	}
	return nil, wording.New("id-ambiguous", "id", id, "matches", strings.Join(names, ", "))
}

// ErrNotFound says that the bin has no such entry.
const ErrNotFound wording.Kind = "entry-not-found"
