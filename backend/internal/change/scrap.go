package change

import (
	"path/filepath"
	"slices"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/system/recycle"
)

// clearScrap removes what a stopped process was building or destroying, which may be a copy of a conversation's text.
// The home is sound without this, and it is tried again before the next change.
func (e *Engine) clearScrap(journaled []*Item) {
	_ = recycle.Settle(bin.Folder(e.home))
	_ = bin.FinishDestroying(e.home)
	_ = fsx.RemoveAll(bin.Workbench(e.home))

	// A mark or a cancel may be writing there.
	_ = state.WithMarksLock(e.home, func() error { return fsx.Sweep(e.home.Keeper()) })

	folders := []string{e.home.Keeper("exports"), e.home.Storages()}
	for _, item := range journaled {
		folders = append(folders, e.foldersWrittenBy(&item.Steps)...)
	}
	slices.Sort(folders)
	_ = fsx.Sweep(slices.Compact(folders)...)
}

// foldersWrittenBy leaves out the stage, which goes whole.
func (e *Engine) foldersWrittenBy(steps *Steps) []string {
	folders := []string{e.home.CacheFolder()}
	for _, name := range []string{steps.Entry, steps.Sheds} {
		if dir, err := e.entryDir(name); err == nil {
			folders = append(folders, dir)
		}
	}
	for _, file := range steps.Files {
		folders = append(folders, filepath.Dir(file.Path))
	}
	if steps.Append != nil {
		folders = append(folders, e.home.Join(steps.Append.Dir))
	}
	return folders
}

// pruneProjects removes the projects' folders that these steps emptied, or made and did not fill.
func (e *Engine) pruneProjects(steps *Steps) {
	for _, arrival := range steps.Arrivals {
		e.pruneProject(e.home.Join(arrival.From))
	}
	if !steps.AnyState {
		for _, part := range steps.parts() {
			e.pruneProject(e.home.Join(part.Origin))
		}
	}
}

func (e *Engine) pruneProject(dir string) {
	if project := filepath.Dir(dir); filepath.Dir(project) == e.home.Sessions() && fsx.IsEmpty(project) {
		e.catalog.Unwatch(project)
		_ = fsx.Remove(project)
	}
}
