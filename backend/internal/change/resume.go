package change

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

// A resumed item cannot go back. Where its Basis no longer holds, it stops short of the user's newer work instead.

// resumeRepair leaves in DSH a copy that has gone on, because the mended one is older.
func (r *run) resumeRepair(ctx context.Context, item *Item) error {
	steps := &item.Steps
	if steps.Pack == nil || steps.Pack.Kind != bin.Repair {
		return nil
	}
	entry := r.entries.opened[steps.Entry].Entry
	isLeft := func(part bin.Part) bool { return fsx.IsAbsent(entry.Path(part)) }
	if !slices.ContainsFunc(steps.Pack.Parts, isLeft) {
		return nil
	}
	if err := r.verifyNow(ctx, item); !isChanged(err) {
		return err
	}
	steps.Pack.Parts, steps.Arrivals, steps.Edits, steps.DropCache = slices.DeleteFunc(steps.Pack.Parts, isLeft), nil, nil, nil
	entry.Parts, entry.Placed, item.Why = steps.Pack.Parts, nil, wording.New("repair-used-meanwhile")
	return entry.Save()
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
		err = r.verifyNow(ctx, item)
	}
	if lacking != nil && err == nil {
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
