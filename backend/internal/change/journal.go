package change

import (
	"context"
	"path/filepath"
	"slices"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

// A journal is written as the lowest version that does not misread it: 2 has Exact file steps, and 3 has Retitle.
const (
	exactVersion   = 2
	journalVersion = 3
)

// journal lists the items that may be half done. The file exists only while there are some.
type journal struct {
	Version int            `json:"version"`
	Items   []*journalItem `json:"items"`
}

type journalItem struct {
	ID     string       `json:"id"`
	Title  string       `json:"title,omitempty"`
	Action string       `json:"action"`
	Steps  journalSteps `json:"steps"`
	Basis  *Basis       `json:"basis,omitempty"`
	Queued string       `json:"queued,omitempty"`
}

// journalSteps is the stored form of a list of steps, with what they need to run.
type journalSteps struct {
	Timing
	Holds    []Hold      `json:"holds,omitempty"`
	Stage    string      `json:"stage,omitempty"`
	Entry    string      `json:"entry,omitempty"`
	Pack     *Pack       `json:"pack,omitempty"`
	Unpack   *Unpack     `json:"unpack,omitempty"`
	Arrivals Arrivals    `json:"arrivals,omitempty"`
	Files    FileChanges `json:"files,omitempty"`
	Append   *Append     `json:"append,omitempty"`
	Retitle  *Retitle    `json:"retitle,omitempty"`
	Edits    Edits       `json:"edits,omitempty"`
	DropCache
	AddCache AddCache `json:"addCache,omitempty"`
	SetMarks
	Trim TrimEntry `json:"sheds,omitempty"`
	To   Dispose   `json:"to,omitempty"`
}

func journalPath(home layout.Home) string { return home.Keeper("journal.json") }

func (e *Engine) readJournal() (items []*Item, err error) {
	var file journal
	if _, err := fsx.ReadVersioned(journalPath(e.home), journalVersion, &file); err != nil {
		return nil, err
	}
	for _, stored := range file.Items {
		if stored == nil || stored.Steps.Entry == "" && stored.Steps.Stage == "" && stored.Steps.Retitle == nil {
			return nil, wording.New("json-missing-key", "path", journalPath(e.home), "key", "entry")
		}
		s := stored.Steps
		item := &Item{
			ID: stored.ID, Title: stored.Title, Action: stored.Action, Basis: stored.Basis, Queued: stored.Queued, Status: Planned,
			Traits: e.actions[stored.Action].Traits, Timing: s.Timing, Holds: s.Holds, stageName: s.Stage, Entry: s.Entry,
		}
		item.Set(s.Pack, s.Unpack, s.Arrivals, s.Files, s.Append, s.Retitle, s.Edits, s.DropCache, s.AddCache, s.SetMarks, s.Trim, s.To)
		items = append(items, item)
	}
	return items, nil
}

func writeJournal(home layout.Home, items []*Item) error {
	if len(items) == 0 {
		return home.Writer.Remove(journalPath(home))
	}
	version := 1
	for _, item := range items {
		if slices.ContainsFunc(item.fileChanges(), func(file FileStep) bool { return file.Exact }) {
			version = max(version, exactVersion)
		}
		if item.retitle() != nil {
			version = journalVersion
		}
	}
	return home.Writer.WriteJSON(journalPath(home), journal{version, jsonx.List(items, func(i *Item) *journalItem {
		return &journalItem{i.ID, i.Title, i.Action, journalSteps{
			i.Timing, i.Holds, i.stageName, i.Entry, i.pack(), i.unpack(), i.arrivals(), i.fileChanges(), i.marker(), i.retitle(), i.edits(),
			StepOf[DropCache](i), StepOf[AddCache](i), StepOf[SetMarks](i), StepOf[TrimEntry](i), StepOf[Dispose](i),
		}, i.Basis, i.Queued}
	})})
}

// Unfinished gives the ids, entry folders and home-relative paths of the changes in the journal.
func (e *Engine) Unfinished() (map[string]bool, error) {
	items, err := e.readJournal()
	names := map[string]bool{}
	for _, item := range items {
		names[item.ID], names[item.Entry] = true, true
		names[item.trimmed()] = true
		for _, arrival := range item.arrivals() {
			names[arrival.ID], names[arrival.Place] = true, true
		}
		for _, part := range item.parts() {
			names[part.ID], names[part.Origin] = true, true
		}
		for _, id := range item.uncached() {
			names[id] = true
		}
	}
	delete(names, "")
	return names, err
}

// recoverJournal finishes the journal's items that had begun, and forgets the others. It returns those that had.
// With no store, the ones that need DSH's state stay as they are. Next describes the action that comes next, if any.
func (e *Engine) recoverJournal(ctx context.Context, view *catalog.View, store Store, wait error, next Traits) ([]*Item, error) {
	items, err := e.readJournal()
	e.removeTemporary(items)
	if err != nil || len(items) == 0 {
		return nil, err
	}
	var begun []*Item
	for _, item := range items {
		// What the user is about to restore must not be sent on first.
		if next.Restores && item.destination() != "" {
			item.Set(Dispose(ToBin))
		}
		if e.resume(item) {
			begun = append(begun, item)
			continue
		}
		e.pruneProjects(item)
		if err := e.dropStage(item); err != nil {
			return nil, err
		}
	}
	for _, group := range byStore(begun, store, view) {
		if group.store == nil {
			endAll(group.items, Queued, wait)
		} else {
			(&run{Engine: e, store: group.store, resumed: true, lastTry: next.Restores || next.FreesSpace, present: view}).carryOut(ctx, group.items)
		}
	}
	for _, item := range items {
		inUse := func(other *Item) bool { return other.Entry == item.Entry }
		if item.Entry != "" && !slices.ContainsFunc(begun, inUse) {
			_ = e.dropEmptyEntry(item)
		}
	}
	err = writeJournal(e.home, filter(begun, func(item *Item) bool { return item.Status != Done && !item.returned || item.journaled }))
	if next.FreesSpace {
		// A full disk must not stop the action that frees it. The old journal still protects all that it names.
		err = nil
	}
	return begun, err
}

// resume says whether an item had begun, which it has once its first part has moved. It drops the steps that are finished.
func (e *Engine) resume(item *Item) bool {
	if step := item.retitle(); step != nil {
		return step.isInLog(e.home)
	}
	if item.stageName != "" && len(item.parts()) == 0 && !e.hasBegun(item) {
		return false
	}
	if fsx.IsAbsent(string(e.stageOf(item))) {
		item.Set(FileChanges{}, Arrivals{})
	}
	if item.Entry == "" {
		return true
	}
	dir, err := e.entryDir(item.Entry)
	if err != nil {
		return false
	}
	entry, parts := bin.Open(dir), item.parts()
	switch {
	case entry == nil:
		return false
	case item.unpack() != nil:
		return len(parts) == 0 || !fsx.Exists(entry.Path(parts[0]))
	case item.pack() == nil:
		return true
	case len(parts) > 0 && fsx.IsAbsent(entry.Path(parts[0])):
		return false
	case entry.Files != nil:
		// The entry is sealed, so only sending it on is left. Destroying it verifies the Basis again, which needs the parts.
		left := []Step{StepOf[Dispose](item)}
		if item.destination() == ToPermanent || item.Traits.Needed != nil {
			left = append(left, item.pack())
		}
		item.Timing, item.Holds, item.Steps = Timing{AnyState: true}, nil, nil
		item.Set(left...)
		return true
	}
	for _, part := range parts {
		// DSH had it in memory and wrote it again, so its place in the registry is in use.
		if len(item.arrivals()) == 0 && fsx.Exists(entry.Path(part)) && fsx.Exists(e.home.Join(part.Origin)) {
			item.Set(slices.DeleteFunc(item.edits(), func(edit registry.Edit) bool { return edit.ID == part.ID }))
		}
	}
	return true
}

// dropEmptyEntry removes a draft into which nothing was moved, or the folder that is left of a restored entry.
func (e *Engine) dropEmptyEntry(item *Item) error {
	dir, err := e.entryDir(item.Entry)
	if err != nil {
		return nil
	}
	entry := bin.Open(dir)
	if entry == nil || item.pack() != nil && entry.IsEmptyDraft() {
		return bin.RemoveEmptied(e.home.Writer, dir)
	}
	return nil
}

func (e *Engine) entryDir(name string) (string, error) {
	dir := filepath.Join(bin.Folder(e.home), name)
	return dir, fsx.Confine(bin.Folder(e.home), dir)
}
