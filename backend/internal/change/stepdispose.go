package change

import (
	"context"
	"errors"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/system/recycle"
	"dsh-keeper/backend/internal/wording"
)

// Where removed things go.
const (
	ToRecycle   = "recycle"
	ToBin       = "bin"
	ToPermanent = "permanent"
)

// Dispose says where the item's entry goes in the end.
type Dispose string

// finish takes all the done items that share the entry in dir.
func (d Dispose) finish(ctx context.Context, r *run, dir string, done []*Item) {
	isNew, inJournal := done[0].pack() != nil, done[0].needsJournal()
	went, err := d.send(ctx, r, dir, done)
	if is[changedError](err) {
		err = keep(r.home.Writer, dir, done, err)
	}
	for _, item := range done {
		item.Went, item.journaled = went, err != nil && !r.lastTry && inJournal && isHalfSent(dir)
		switch {
		case err == nil:
		case item.journaled && (!isNew || r.resumed):
			leaveUnfinished(item, err)
		case isNew || r.resumed:
			item.Why = wording.New("not-freed").Because(err)
		case errors.Is(err, context.Canceled):
			item.Skip(err)
		default:
			item.end(Failed, err)
		}
	}
}

// isHalfSent says that an entry would pass for one that came back from the system's bin, or lacks checksums that can be had.
func isHalfSent(dir string) bool {
	entry := bin.Open(dir)
	return entry != nil && entry.Err == nil && (entry.Sent || entry.Files == nil && entry.Seal() == nil)
}

// keep leaves an entry in Keeper's bin that was to leave it.
func keep(writer fsx.Writer, dir string, items []*Item, why error) error {
	for _, item := range items {
		if item.Set(Dispose(ToBin)); item.Traits.TakesEntry {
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
	return entry.Save(writer)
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

// send seals the entry of some done items and sends it on. With an error, it is still in Keeper's bin.
func (d Dispose) send(ctx context.Context, r *run, dir string, items []*Item) (went string, err error) {
	if d == ToPermanent && ctx.Err() == nil {
		var renamed string
		err := r.ifStillWanted(ctx, items, func() (err error) {
			renamed, err = bin.RenameForRemoval(r.home.Writer, dir)
			return err
		})
		if err == nil {
			err = r.home.Writer.RemoveAll(renamed)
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
	if entry.Sent = d == ToRecycle && ctx.Err() == nil; !entry.Sent {
		if err := entry.Save(r.home.Writer); err != nil || d == ToBin {
			return ToBin, err
		}
		return ToBin, ctx.Err()
	}
	entry.WaitUntil, entry.Refusal = 0, nil
	if err := r.ifStillWanted(ctx, items, func() error { return entry.Save(r.home.Writer) }); err != nil {
		return ToBin, err
	}
	if err = recycle.Send(r.home.Writer, dir, r.User.Trash); err == nil {
		return ToRecycle, nil
	}
	if entry.Sent, entry.Refusal = false, wording.Of(err); fsx.Exists(dir) {
		_ = entry.Save(r.home.Writer)
	}
	return ToBin, err
}
