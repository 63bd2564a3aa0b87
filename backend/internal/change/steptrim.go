package change

import "dsh-keeper/backend/internal/store/bin"

// TrimEntry names another entry, which the item's files and arrivals came from, and removes its copies of them.
type TrimEntry string

func (t TrimEntry) finish(r *run, item *Item) {
	dir, err := r.entryDir(string(t))
	if entry := bin.Open(dir); err == nil && entry == nil {
		err = bin.RemoveEmptied(r.home.Writer, dir)
	} else if err == nil {
		if err = entry.Err; err == nil {
			err = entry.DropStoredAgain(r.home)
		}
		if err == nil {
			err = entry.Trim(r.home.Writer, item.appliedFiles(), len(item.arrivals()) > 0)
		}
	}
	if err != nil {
		leaveUnfinished(item, err)
	}
}
