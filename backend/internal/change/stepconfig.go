package change

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"

	"dsh-keeper/backend/internal/dsh/config"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
)

// PlanEdits gives an item the steps that edit DSH's configuration, and keep the originals in an entry of their own.
func (s *State) PlanEdits(item *Item, edits ...config.Edit) {
	for _, edit := range edits {
		// People keep such files in a repository of their own, and link to them.
		target := fsx.Resolve(edit.Path)
		step := FileStep{Path: target, Root: filepath.Dir(target), Mode: 0o600}
		if edit.Old != nil {
			step.Expect = fmt.Sprintf("%x", sha256.Sum256(edit.Old))
		}
		if edit.New != nil {
			step.Content = func() ([]byte, error) { return edit.New, nil }
		}
		if edit.Mode != 0 {
			step.Exact, step.Mode = true, edit.Mode
		}
		item.Files = append(item.Files, &File{Path: edit.Path, Status: Planned, Seen: step.Expect})
		item.AddFiles(step)
	}
	item.Set(&Pack{Kind: bin.Repair, ID: item.ID, Title: item.Title, DeletedAt: s.Now.UnixMilli()}, Dispose(ToBin))
	// A running DSH reads these files again, by itself or before it writes to one.
	item.AnyState = true
}

// discreetly gives what a Basis holds of a file with this hash. A preview's key is printed, and a weak password can be
// guessed from its hash, so a repair goes by the time at which a credentials file was saved.
func (i *Item) discreetly(path, hash string) string {
	if pack := i.pack(); pack == nil || pack.Kind != bin.Repair || hash == "" || !config.IsCredentials(path) {
		return hash
	}
	return fmt.Sprint("saved:", fsx.StampOf(path).Time().UnixNano())
}
