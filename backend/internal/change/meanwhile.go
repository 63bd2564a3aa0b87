package change

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/part/bin"
	"dsh-keeper/backend/internal/wording"
)

// Between a crash and its recovery, the user may go on with what an item had not yet reached. That work comes first.

// spareWhatWasUsed changes a resumed item that would destroy such work, or take it out of DSH.
func (r *run) spareWhatWasUsed(item *Item) error {
	steps := &item.Steps
	if steps.Pack == nil {
		return nil
	}
	entry := r.entries.opened[steps.Entry].Entry
	isLeft := func(part bin.Part) bool { return fsx.IsAbsent(entry.Path(part)) }
	wasWritten := func(part bin.Part) bool {
		dir := entry.Path(part)
		if isLeft(part) {
			dir = r.home.Join(part.Origin)
		}
		log := catalog.Inspect(r.home, dir, dir)
		return log.Log != "" && log.Stamp.Time().UnixMilli() > steps.Pack.DeletedAt
	}
	switch parts := steps.Pack.Parts; {
	case steps.To == ToPermanent && (slices.ContainsFunc(parts, wasWritten) || slices.ContainsFunc(parts, r.mayBeMarked)):
		// The items of a cleanup share their entry, and so its fate.
		for _, sharing := range r.entries.items[steps.Entry] {
			sharing.Steps.To, sharing.Why = ToBin, wording.New("kept-used-meanwhile")
		}
	case steps.Pack.Kind == bin.Repair && slices.ContainsFunc(filter(parts, isLeft), wasWritten):
		// The mended copy is older than the one that DSH has now.
		steps.Pack.Parts, steps.Arrivals, steps.Edits, steps.DropCache = slices.DeleteFunc(parts, isLeft), nil, nil, nil
		entry.Parts, entry.Placed, item.Why = steps.Pack.Parts, nil, wording.New("repair-used-meanwhile")
		return entry.Save()
	}
	return nil
}

func (r *run) mayBeMarked(part bin.Part) bool {
	marks := r.present.Marks
	_, starred := marks.Favorite(part.ID)
	return starred || marks.Locked(part.ID) || marks.FavoritesErr != nil || marks.LocksErr != nil
}

// resumeRewind changes no more files once the conversation has gone on, because then the marker never will fit.
func (r *run) resumeRewind(ctx context.Context, item *Item) error {
	marker := item.Steps.Append
	if c := r.present.Find(marker.ID); c != nil && c.Running {
		return later(Busy(c))
	}
	lacking, err := marker.pending(ctx, r.home)
	// The files change before the marker, so with the marker all is done.
	if lacking != nil {
		if err := r.changeFiles(item); err != nil {
			return err
		}
		err = r.store.Append(ctx, marker)
	}
	// A disk may yet have room.
	if _, ofDisk := errors.AsType[*fs.PathError](err); err == nil || ofDisk || isWait(err) {
		return err
	}
	item.Why = wording.New("append-lapsed").Because(err)
	for i := range item.Steps.Files {
		if err := r.keepOldCopy(&item.Steps, i); err != nil {
			return err
		}
	}
	return nil
}
