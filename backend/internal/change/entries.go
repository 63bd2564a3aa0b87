package change

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"dsh-keeper/backend/internal/dsh/projcache"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

// entries are the bin entries of one run, by folder name.
type entries struct {
	engine  *Engine
	resumed bool
	items   map[string][]*Item
	opened  map[string]*openEntry
	// failed keeps a later item from drafting an entry with the records of an earlier one that has failed.
	failed map[string]error

	copies  map[string][]projcache.Copy
	copyErr error
}

type openEntry struct {
	*bin.Entry
	records map[string][]projcache.Copy
}

var entryPrefixes = map[bin.Kind]string{bin.Snapshots: "Snapshots ", bin.Repair: "Repair ", bin.Rollback: "Files ", bin.Generations: "Older log "}

// sharedEntries names the kinds of which all the items of a run make one entry.
var sharedEntries = map[bin.Kind]string{bin.Cleanup: "DSH cleanup", bin.Attachments: "DSH attachments"}

// nameEntries gives each new entry its folder, and each part its name there.
func nameEntries(items []*Item) {
	var cleanupID, cleanup string
	counts := map[string]int{}
	for _, item := range items {
		pack := item.pack()
		if pack == nil {
			continue
		}
		switch prefix := entryPrefixes[pack.Kind]; {
		case pack.Backup != "":
			pack.Entry, item.Entry = bin.NewName("Replaced " + pack.Title)
		case prefix != "":
			pack.Entry, item.Entry = bin.NewName(prefix + pack.Title)
		case sharedEntries[pack.Kind] == "":
			pack.Entry, item.Entry = bin.NewName(cmp.Or(pack.Title, "DSH conversation"))
		default:
			if cleanup == "" {
				cleanupID, cleanup = bin.NewName(sharedEntries[pack.Kind])
			}
			pack.Entry, item.Entry = cleanupID, cleanup
		}
		for i := range pack.Parts {
			counts[item.Entry]++
			pack.Parts[i].Name = strconv.Itoa(counts[item.Entry])
		}
	}
}

func (e *Engine) newEntries(items []*Item, resumed bool) entries {
	all := entries{engine: e, resumed: resumed, items: map[string][]*Item{}, opened: map[string]*openEntry{}, failed: map[string]error{}}
	cached := map[string]bool{}
	for _, item := range items {
		all.items[item.Entry] = append(all.items[item.Entry], item)
		for _, id := range item.uncached() {
			cached[id] = true
		}
	}
	if len(cached) > 0 && !resumed {
		all.copies, all.copyErr = projcache.CopyOut(e.home, cached)
	}
	return all
}

// open gives an entry, which it drafts first if it is a new one.
func (e entries) open(name string) (*openEntry, error) {
	if entry, err := e.opened[name], e.failed[name]; entry != nil || err != nil {
		return entry, err
	}
	dir, err := e.engine.entryDir(name)
	if err != nil {
		return nil, err
	}
	load := e.existing
	if e.items[name][0].pack() != nil && !e.resumed {
		load = e.draft
	}
	entry, records, err := load(dir, e.items[name])
	if err != nil {
		e.failed[name] = err
		return nil, err
	}
	opened := &openEntry{Entry: entry, records: map[string][]projcache.Copy{}}
	for _, record := range records {
		opened.records[record.ID] = append(opened.records[record.ID], record)
	}
	e.opened[name] = opened
	return opened, nil
}

func (entries) existing(dir string, _ []*Item) (*bin.Entry, []projcache.Copy, error) {
	entry := bin.Open(dir)
	if entry == nil {
		return nil, nil, wording.New("file-missing", "path", dir)
	}
	if entry.Err != nil {
		return nil, nil, entry.Err
	}
	records, err := entry.Records()
	return entry, records, err
}

func (e entries) draft(dir string, items []*Item) (*bin.Entry, []projcache.Copy, error) {
	manifest := bin.Manifest(*items[0].pack())
	manifest.Parts = []bin.Part{}
	var records []projcache.Copy
	for _, item := range items {
		manifest.Parts = append(manifest.Parts, item.pack().Parts...)
		for _, id := range item.uncached() {
			if e.copyErr != nil {
				return nil, nil, e.copyErr
			}
			records = append(records, e.copies[id]...)
		}
	}
	entry, err := bin.Draft(e.engine.home.Writer, dir, manifest, records)
	return entry, records, err
}

// closeEntries deals with each entry once, when all its items have a result.
func (r *run) closeEntries(ctx context.Context, items []*Item) {
	for _, item := range items {
		if item.Status == Done && item.trimmed() != "" {
			TrimEntry(item.trimmed()).finish(r, item)
		}
		sharing := r.entries.items[item.Entry]
		if item.Entry != "" && item == sharing[0] {
			r.closeEntry(ctx, sharing)
		}
		if over := !item.journaled && (item.Status == Done || !r.resumed); over && r.dropStage(item) != nil {
			item.journaled = true
		}
		if item.Entry != "" {
			r.halfDone()
		}
	}
}

func (r *run) closeEntry(ctx context.Context, items []*Item) {
	first, done := items[0], withStatus(Done, items)
	dir, err := r.entryDir(first.Entry)
	switch {
	case err != nil:
		endAll(done, Failed, err)
	case slices.ContainsFunc(items, func(item *Item) bool { return item.journaled || r.resumed && item.Status != Done }):
		// The entry stays open in the bin until its last item is finished.
		for _, item := range done {
			item.Went = ToBin
		}
	case len(done) == 0 && first.pack() != nil:
		first.journaled = r.dropEmptyEntry(first) != nil
	case len(done) == 0:
	case first.unpack() != nil:
		TrimEntry(first.Entry).finish(r, done[0])
	default:
		if done = r.returnNeeded(ctx, done); len(done) > 0 {
			StepOf[Dispose](done[0]).finish(ctx, r, dir, done)
		}
	}
}
