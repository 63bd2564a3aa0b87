package change

import (
	"slices"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// abandon ends an item that cannot go on, and undoes what it has done. If that fails too, recovery finishes it.
func (r *run) abandon(item *Item, cause error) {
	if marker := item.Steps.Append; marker != nil && marker.unsaved {
		leaveUnfinished(item, cause)
		return
	}
	switch {
	case isWait(cause):
		item.end(Queued, cause)
	case r.resumed:
		leaveUnfinished(item, cause)
	case isBusy(cause) || isChanged(cause):
		item.Skip(cause)
	default:
		item.end(Failed, cause)
	}
	if r.resumed || !item.prepared {
		return
	}
	for _, undo := range []func(*Steps) error{r.revertFiles, r.turnBack, r.returnParts, r.unmarkBegun} {
		if undo(&item.Steps) != nil {
			leaveUnfinished(item, cause)
			return
		}
	}
}

// returnParts moves the first part back last.
func (r *run) returnParts(steps *Steps) error {
	for _, part := range slices.Backward(steps.parts()) {
		from, to, err := r.ends(r.entries.opened[steps.Entry].Entry, steps, part)
		// A part whose place has been taken since cannot go back.
		if err != nil || !fsx.Exists(to) || fsx.Exists(from) && steps.Pack == nil {
			continue
		}
		if err := fsx.Move(to, from); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) unmarkBegun(steps *Steps) error { return fsx.Remove(r.stageOf(steps).begun()) }

func leaveUnfinished(item *Item, cause error) {
	item.journaled = true
	item.end(Failed, wording.New("unfinished").Because(cause))
}
