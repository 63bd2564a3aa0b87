package change

import (
	"context"
	"errors"
	"slices"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

// Pack makes a new entry in the bin and moves its parts in. The items of one cleanup share an entry.
type Pack bin.Manifest

func (*Pack) do(_ context.Context, r *run, item *Item) error { return r.moveParts(item) }

func (*Pack) undo(r *run, item *Item) error { return r.returnParts(item) }

// taken gives the parts that go into the bin.
func (i *Item) taken() []bin.Part {
	if pack := i.pack(); pack != nil {
		return pack.Parts
	}
	return nil
}

// parts gives those that go into the bin or come out of it.
func (i *Item) parts() []bin.Part {
	if unpack := i.unpack(); unpack != nil && i.pack() == nil {
		return unpack.Parts
	}
	return i.taken()
}

func (r *run) moveParts(item *Item) error {
	entry := r.entries.opened[item.Entry]
	for _, part := range item.parts() {
		from, to, err := r.ends(entry.Entry, item, part)
		if err != nil {
			return err
		}
		if r.resumed && (fsx.IsAbsent(from) || item.pack() != nil && fsx.Exists(to)) {
			continue
		}
		// DSH has stored the same content again since the plan.
		if entry.Kind == bin.Attachments && item.pack() == nil && fsx.SameContent(to, from) {
			continue
		}
		r.Catalog.Unwatch(from)
		if err := r.home.Writer.Move(from, to); err != nil {
			return err
		}
	}
	return nil
}

// ends checks both paths just before the move, because a journal or manifest may have been edited.
func (r *run) ends(entry *bin.Entry, item *Item, part bin.Part) (from, to string, err error) {
	inHome, inBin := r.home.Join(part.Origin), entry.Path(part)
	root := r.home.Sessions()
	if entry.Kind == bin.Repair && part.IsPackage() {
		root = r.home.Join(bin.PackagesFolder)
	}
	if entry.Kind == bin.Attachments && layout.AttachmentDigest(part.Origin) != "" {
		root = r.home.Dir
	}
	err = errors.Join(fsx.Confine(root, inHome), fsx.Confine(entry.Dir, inBin))
	if item.pack() != nil {
		return inHome, inBin, err
	}
	return inBin, inHome, err
}

// returnParts moves the first part back last.
func (r *run) returnParts(item *Item) error {
	for _, part := range slices.Backward(item.parts()) {
		from, to, err := r.ends(r.entries.opened[item.Entry].Entry, item, part)
		// A part whose place has been taken since cannot go back.
		if err != nil || !fsx.Exists(to) || fsx.Exists(from) && item.pack() == nil {
			continue
		}
		// DSH may have stored the same attachment again.
		if layout.AttachmentDigest(part.Origin) != "" && fsx.SameContent(from, to) {
			err = r.home.Writer.Remove(to)
		} else {
			err = r.home.Writer.Move(to, from)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// resumeRepair leaves in DSH a copy that was used after the crash, because the repaired one is older.
func (r *run) resumeRepair(ctx context.Context, item *Item) error {
	if item.pack() == nil || item.pack().Kind != bin.Repair {
		return nil
	}
	entry := r.entries.opened[item.Entry].Entry
	isLeft := func(part bin.Part) bool { return fsx.IsAbsent(entry.Path(part)) }
	if !slices.ContainsFunc(item.pack().Parts, isLeft) {
		return nil
	}
	if err := r.verifyNow(ctx, item); !is[changedError](err) {
		return err
	}
	item.pack().Parts = slices.DeleteFunc(item.pack().Parts, isLeft)
	item.Set(Arrivals{}, Edits{}, DropCache{})
	entry.Parts, entry.Placed, item.Why = item.pack().Parts, nil, wording.New("repair-used-meanwhile")
	return entry.Save(r.home.Writer)
}
