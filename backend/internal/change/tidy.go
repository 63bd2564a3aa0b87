package change

import (
	"path/filepath"
	"slices"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/system/recycle"
)

// removeTemporary removes what a stopped process was building or destroying, which may be a copy of a conversation's text.
// The home is sound without this, and it is tried again before the next change.
func (e *Engine) removeTemporary(journaled []*Item) {
	_ = recycle.Recover(e.home.Writer, bin.Folder(e.home))
	_ = bin.FinishDestroying(e.home)
	_ = e.home.Writer.RemoveAll(bin.StagingFolder(e.home))

	// A mark or a cancel may be writing there.
	_ = state.WithMarksLock(e.home, func() error { return e.home.Writer.Sweep(e.home.Keeper()) })

	folders := []string{e.home.Keeper("exports"), e.home.Storages()}
	for _, item := range journaled {
		folders = append(folders, e.foldersWrittenBy(item)...)
	}
	slices.Sort(folders)
	_ = e.home.Writer.Sweep(slices.Compact(folders)...)
}

// foldersWrittenBy leaves out the stage, which goes whole.
func (e *Engine) foldersWrittenBy(item *Item) []string {
	folders := []string{e.home.CacheFolder()}
	for _, name := range []string{item.Entry, item.trimmed()} {
		if dir, err := e.entryDir(name); err == nil {
			folders = append(folders, dir)
		}
	}
	for _, file := range item.fileChanges() {
		folders = append(folders, filepath.Dir(file.Path))
	}
	if item.marker() != nil {
		folders = append(folders, e.home.Join(item.marker().Dir))
	}
	if item.retitle() != nil {
		folders = append(folders, e.home.Join(item.retitle().Dir))
	}
	return folders
}

// pruneProjects removes the projects' folders that an item emptied, or made and did not fill.
func (e *Engine) pruneProjects(item *Item) {
	for _, arrival := range item.arrivals() {
		e.pruneProject(e.home.Join(arrival.From))
	}
	if !item.AnyState {
		for _, part := range item.parts() {
			e.pruneProject(e.home.Join(part.Origin))
		}
	}
}

func (e *Engine) pruneProject(dir string) {
	if project := filepath.Dir(dir); filepath.Dir(project) == e.home.Sessions() && fsx.IsEmpty(project) {
		e.Catalog.Unwatch(project)
		_ = e.home.Writer.Remove(project)
	}
}
