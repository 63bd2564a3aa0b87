package change

import (
	"context"

	"dsh-keeper/backend/internal/store/bin"
)

// Unpack moves the parts of the item's entry to their origins, which the planner may have changed, and puts its cache
// records back.
type Unpack struct {
	Parts []bin.Part `json:"parts"`
	// Ghosts says that the entry holds cache records which DSH could not rebuild from a log.
	Ghosts bool `json:"ghosts,omitempty"`
}

func (*Unpack) do(_ context.Context, r *run, item *Item) error { return r.moveParts(item) }

func (*Unpack) undo(r *run, item *Item) error { return r.returnParts(item) }

func (*Unpack) commit(r *run, item *Item, edit *batchEdit) {
	entry := r.entries.opened[item.Entry]
	for _, records := range entry.records {
		edit.cache.Add = append(edit.cache.Add, records...)
	}
	for _, member := range entry.Members {
		edit.cache.Back = append(edit.cache.Back, member.ID)
	}
}
