package change

import (
	"context"
	"path/filepath"
	"slices"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

const journalVersion = 1

// journal lists the items that may be half done. The file exists only while there are some.
type journal struct {
	Version int     `json:"version"`
	Items   []*Item `json:"items"`
}

func journalPath(home layout.Home) string { return home.Keeper("journal.json") }

func readJournal(home layout.Home) ([]*Item, error) {
	var file journal
	if _, err := fsx.ReadVersioned(journalPath(home), journalVersion, &file); err != nil {
		return nil, err
	}
	for _, item := range file.Items {
		if item == nil || item.Steps.Entry == "" && item.Steps.Stage == "" {
			return nil, wording.New("json-missing-key", "path", journalPath(home), "key", "entry")
		}
		item.Status = Planned
	}
	return file.Items, nil
}

func writeJournal(home layout.Home, items []*Item) error {
	if len(items) == 0 {
		return fsx.Remove(journalPath(home))
	}
	return fsx.WriteJSON(journalPath(home), journal{journalVersion, items})
}

// Unsettled gives the ids, entry folders and home-relative paths of the changes in the journal.
func (e *Engine) Unsettled() (map[string]bool, error) {
	items, err := readJournal(e.home)
	names := map[string]bool{}
	for _, item := range items {
		names[item.ID], names[item.Steps.Entry] = true, true
		names[item.Steps.Sheds] = true
		for _, arrival := range item.Steps.Arrivals {
			names[arrival.ID], names[arrival.Place] = true, true
		}
		for _, part := range item.Steps.parts() {
			names[part.ID], names[part.Origin] = true, true
		}
		for _, id := range item.Steps.DropCache {
			names[id] = true
		}
	}
	delete(names, "")
	return names, err
}

// settle finishes the journal's items that had begun, and forgets the others. It returns those that had.
// With no store, the ones that need DSH's state stay as they are. Before is the action that comes next, if any.
func (e *Engine) settle(ctx context.Context, view *catalog.View, store Store, wait error, before string) ([]*Item, error) {
	items, err := readJournal(e.home)
	e.clearScrap(items)
	if err != nil || len(items) == 0 {
		return nil, err
	}
	var begun []*Item
	for _, item := range items {
		// What the user is about to restore must not be sent on first.
		if before == Restore && item.Steps.To != "" {
			item.Steps.To = ToBin
		}
		if e.resume(item) {
			begun = append(begun, item)
			continue
		}
		e.pruneProjects(&item.Steps)
		if err := e.dropStage(&item.Steps); err != nil {
			return nil, err
		}
	}
	for _, group := range byStore(begun, store, view) {
		if group.store == nil {
			endAll(group.items, Queued, wait)
		} else {
			(&run{Engine: e, store: group.store, resumed: true, lastTry: before == Restore || before == Purge, present: view}).carryOut(ctx, group.items)
		}
	}
	for _, item := range items {
		inUse := func(other *Item) bool { return other.Steps.Entry == item.Steps.Entry }
		if item.Steps.Entry != "" && !slices.ContainsFunc(begun, inUse) {
			_ = e.dropEmptyEntry(&item.Steps)
		}
	}
	err = writeJournal(e.home, filter(begun, func(item *Item) bool { return item.Status != Done || item.journaled }))
	if before == Purge {
		// A purge is how a full disk gets room. The old journal goes on guarding all that it names.
		err = nil
	}
	return begun, err
}

// resume says whether an item had begun, which it has once its first part has moved. It drops the steps that are over.
func (e *Engine) resume(item *Item) bool {
	steps := &item.Steps
	if steps.Stage != "" && len(steps.parts()) == 0 && !e.hasBegun(steps) {
		return false
	}
	if fsx.IsAbsent(string(e.stageOf(steps))) {
		steps.Files, steps.Arrivals = nil, nil
	}
	if steps.Entry == "" {
		return true
	}
	dir, err := e.entryDir(steps.Entry)
	if err != nil {
		return false
	}
	entry, parts := bin.Open(dir), steps.parts()
	switch {
	case entry == nil:
		return false
	case steps.Unpack != nil:
		return len(parts) == 0 || !fsx.Exists(entry.Path(parts[0]))
	case steps.Pack == nil:
		return true
	case len(parts) > 0 && fsx.IsAbsent(entry.Path(parts[0])):
		return false
	case entry.Files != nil && steps.To == ToPermanent:
		// It may have been spared, and then its Basis must be verified again.
		*steps = Steps{AnyState: true, Stage: steps.Stage, Entry: steps.Entry, To: steps.To, Pack: steps.Pack}
		return true
	case entry.Files != nil:
		*steps = Steps{AnyState: true, Stage: steps.Stage, Entry: steps.Entry, To: steps.To}
		return true
	}
	for _, part := range parts {
		// DSH had it in memory and wrote it again, so its place in the registry is in use.
		if len(steps.Arrivals) == 0 && fsx.Exists(entry.Path(part)) && fsx.Exists(e.home.Join(part.Origin)) {
			steps.Edits = slices.DeleteFunc(steps.Edits, func(edit registry.Edit) bool { return edit.ID == part.ID })
		}
	}
	return true
}

// dropEmptyEntry removes a draft into which nothing was moved, or the folder that is left of a restored entry.
func (e *Engine) dropEmptyEntry(steps *Steps) error {
	dir, err := e.entryDir(steps.Entry)
	if err != nil {
		return nil
	}
	entry := bin.Open(dir)
	if entry == nil || steps.Pack != nil && entry.IsEmptyDraft() {
		return bin.Dissolve(dir)
	}
	return nil
}

func (e *Engine) entryDir(name string) (string, error) {
	dir := filepath.Join(bin.Folder(e.home), name)
	return dir, fsx.Confine(bin.Folder(e.home), dir)
}
