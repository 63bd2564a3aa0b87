package change

import (
	"context"

	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/wording"
)

// returnNeeded takes back those of an entry's done items whose parts are needed after all, and gives the others.
func (r *run) returnNeeded(ctx context.Context, done []*Item) []*Item {
	needed := done[0].Traits.Needed
	if needed == nil {
		return done
	}
	ctx = context.WithoutCancel(ctx)
	current, unread := r.FreshState(ctx)
	var reasons map[string]error
	if unread == nil {
		reasons = needed(ctx, current, jsonx.List(done, func(item *Item) string { return item.ID }))
	}
	for _, item := range done {
		why := reasons[item.ID]
		if unread != nil {
			why = unread
		}
		if why == nil {
			continue
		}
		if err := r.unsealAndReturn(item); err != nil {
			// Recovery asks again, and nothing of the entry goes on before that.
			for _, sharing := range withStatus(Done, done) {
				leaveUnfinished(sharing, err)
			}
			return nil
		}
		item.Skip(wording.New("put-back").Because(why)).returned = true
	}
	left := withStatus(Done, done)
	if len(left) == 0 {
		done[0].journaled = r.dropEmptyEntry(done[0]) != nil
	}
	return left
}

// unsealAndReturn first takes away the checksums that an interrupted run had made, which would no longer hold.
func (r *run) unsealAndReturn(item *Item) error {
	if entry := r.entries.opened[item.Entry]; entry.Files != nil {
		entry.Files, entry.Sent = nil, false
		if err := entry.Save(r.home.Writer); err != nil {
			return err
		}
	}
	return r.returnParts(item)
}
