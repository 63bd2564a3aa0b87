package change

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"dsh-keeper/backend/internal/dsh/projcache"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/system/recycle"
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

// nameEntries gives each new entry its folder, and each part its name there.
func nameEntries(items []*Item) {
	var cleanupID, cleanup string
	counts := map[string]int{}
	for _, item := range items {
		pack := item.Steps.Pack
		if pack == nil {
			continue
		}
		switch {
		case pack.Kind == bin.Snapshots:
			pack.Entry, item.Steps.Entry = bin.NewName("Snapshots " + pack.Title)
		case pack.Kind == bin.Repair:
			pack.Entry, item.Steps.Entry = bin.NewName("Repair " + pack.Title)
		case pack.Kind == bin.Rollback:
			pack.Entry, item.Steps.Entry = bin.NewName("Files " + pack.Title)
		case pack.Kind != bin.Cleanup:
			pack.Entry, item.Steps.Entry = bin.NewName(cmp.Or(pack.Title, "DSH conversation"))
		default:
			if cleanup == "" {
				cleanupID, cleanup = bin.NewName("DSH cleanup")
			}
			pack.Entry, item.Steps.Entry = cleanupID, cleanup
		}
		for i := range pack.Parts {
			counts[item.Steps.Entry]++
			pack.Parts[i].Name = strconv.Itoa(counts[item.Steps.Entry])
		}
	}
}

func (e *Engine) newEntries(items []*Item, resumed bool) entries {
	all := entries{engine: e, resumed: resumed, items: map[string][]*Item{}, opened: map[string]*openEntry{}, failed: map[string]error{}}
	cached := map[string]bool{}
	for _, item := range items {
		all.items[item.Steps.Entry] = append(all.items[item.Steps.Entry], item)
		for _, id := range item.Steps.DropCache {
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
	if e.items[name][0].Steps.Pack != nil && !e.resumed {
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
	manifest := *items[0].Steps.Pack
	manifest.Parts = []bin.Part{}
	var records []projcache.Copy
	for _, item := range items {
		manifest.Parts = append(manifest.Parts, item.Steps.Pack.Parts...)
		for _, id := range item.Steps.DropCache {
			if e.copyErr != nil {
				return nil, nil, e.copyErr
			}
			records = append(records, e.copies[id]...)
		}
	}
	entry, err := bin.Draft(dir, manifest, records)
	return entry, records, err
}

// addRecords adds what an item which has begun takes out of the cache, and what it brings back.
func (e entries) addRecords(edit *CacheEdit, item *Item) {
	entry := e.opened[item.Steps.Entry]
	for _, id := range item.Steps.DropCache {
		edit.Gone, edit.Drop = append(edit.Gone, id), append(edit.Drop, entry.records[id]...)
	}
	if item.Steps.KeepsLog {
		edit.Staying = append(edit.Staying, item.Steps.DropCache...)
	}
	edit.Add = append(edit.Add, item.Steps.AddCache...)
	for _, arrival := range item.Steps.Arrivals {
		if !arrival.Verbatim {
			edit.Back, edit.Moved[arrival.ID] = append(edit.Back, arrival.ID), arrival.Move.To
		}
	}
	if item.Steps.Unpack == nil {
		return
	}
	for _, records := range entry.records {
		edit.Add = append(edit.Add, records...)
	}
	for _, member := range entry.Members {
		edit.Back = append(edit.Back, member.ID)
	}
}

// closeEntries deals with each entry once, when all its items have a result.
func (r *run) closeEntries(ctx context.Context, items []*Item) {
	for _, item := range items {
		if item.Status == Done && item.Steps.Sheds != "" {
			r.shed(item, item.Steps.Sheds)
		}
		sharing := r.entries.items[item.Steps.Entry]
		if item.Steps.Entry != "" && item == sharing[0] {
			r.closeEntry(ctx, sharing)
		}
		if over := !item.journaled && (item.Status == Done || !r.resumed); over && r.dropStage(&item.Steps) != nil {
			item.journaled = true
		}
		r.halfDone()
	}
}

func (r *run) shed(item *Item, name string) {
	dir, err := r.entryDir(name)
	if entry := bin.Open(dir); err == nil && entry == nil {
		err = bin.Dissolve(dir)
	} else if err == nil {
		if err = entry.Err; err == nil {
			err = entry.Shed(item.Steps.settledFiles(), len(item.Steps.Arrivals) > 0)
		}
	}
	if err != nil {
		leaveUnfinished(item, err)
	}
}

func (r *run) closeEntry(ctx context.Context, items []*Item) {
	steps, done := items[0].Steps, withStatus(Done, items)
	dir, err := r.entryDir(steps.Entry)
	unsettled := slices.ContainsFunc(items, func(item *Item) bool { return item.journaled || r.resumed && item.Status != Done })
	switch {
	case err != nil:
		endAll(done, Failed, err)
	case unsettled:
		// The entry stays open in the bin, and goes on when its last item is settled.
		for _, item := range done {
			item.Went = ToBin
		}
	case len(done) == 0 && steps.Pack != nil:
		items[0].journaled = r.dropEmptyEntry(&steps) != nil
	case len(done) == 0:
	case steps.Unpack != nil:
		r.shed(done[0], steps.Entry)
	default:
		went, err := r.dispose(ctx, dir, done)
		if isChanged(err) {
			err = keep(dir, done, err)
		}
		for _, item := range done {
			item.Went, item.journaled = went, err != nil && !r.lastTry && steps.needJournal() && isHalfSent(dir)
			switch {
			case err == nil:
			case item.journaled && (steps.Pack == nil || r.resumed):
				leaveUnfinished(item, err)
			case steps.Pack != nil || r.resumed:
				item.Why = wording.New("not-freed").Because(err)
			case errors.Is(err, context.Canceled):
				item.Skip(err)
			default:
				item.end(Failed, err)
			}
		}
	}
}

// isHalfSent says that an entry would pass for one that came back from the system's bin, or lacks checksums that can be had.
func isHalfSent(dir string) bool {
	entry := bin.Open(dir)
	return entry != nil && entry.Err == nil && (entry.Sent || entry.Files == nil && entry.Seal() == nil)
}

// keep leaves an entry in Keeper's bin that was to leave it.
func keep(dir string, items []*Item, why error) error {
	for _, item := range items {
		if item.Steps.To = ToBin; item.Action == Purge || item.Action == SendOn {
			item.Skip(why)
		} else {
			item.Why = wording.New("kept-used-meanwhile").Because(why)
		}
	}
	entry, err := sealed(dir)
	if err != nil {
		return err
	}
	entry.Sent = false
	return entry.Save()
}

// sealed gives an entry with its checksums, which the caller saves.
func sealed(dir string) (*bin.Entry, error) {
	entry := bin.Open(dir)
	switch {
	case entry == nil:
		return nil, wording.New("file-missing", "path", dir)
	case entry.Err == nil && entry.Files == nil:
		return entry, entry.Seal()
	}
	return entry, entry.Err
}

// dispose seals the entry of some done items and sends it on. With an error, it is still in Keeper's bin.
func (r *run) dispose(ctx context.Context, dir string, items []*Item) (went string, err error) {
	to := items[0].Steps.To
	if to == ToPermanent && ctx.Err() == nil {
		var doomed string
		err := r.letGo(ctx, items, func() (err error) {
			doomed, err = bin.Doom(dir)
			return err
		})
		if err == nil {
			err = fsx.RemoveAll(doomed)
		}
		if err != nil {
			return ToBin, err
		}
		return ToPermanent, nil
	}
	entry, err := sealed(dir)
	if err != nil {
		return ToBin, err
	}
	if entry.Sent = to == ToRecycle && ctx.Err() == nil; !entry.Sent {
		if err := entry.Save(); err != nil || to == ToBin {
			return ToBin, err
		}
		return ToBin, ctx.Err()
	}
	entry.WaitUntil, entry.Refusal = 0, nil
	if err := r.letGo(ctx, items, entry.Save); err != nil {
		return ToBin, err
	}
	if err = recycle.Send(dir); err == nil {
		return ToRecycle, nil
	}
	if entry.Sent, entry.Refusal = false, wording.Of(err); fsx.Exists(dir) {
		_ = entry.Save()
	}
	return ToBin, err
}
