package change

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/wording"
)

const (
	queueVersion = 2
	maxNotices   = 500
)

// StoredQueue is the changes that wait for DSH, in order, and what became of those that did not run.
type StoredQueue struct {
	Version int            `json:"version"`
	Items   []Waiting      `json:"items"`
	Notices []StoredNotice `json:"notices"`

	// about holds the items as they were read, by the id that they are about.
	about map[string][]Waiting
}

// Waiting is a queued item. It holds no steps: it is planned again when its turn comes.
type Waiting struct {
	Item string `json:"item"`
	// Batch is shared by the items that were asked for together.
	Batch    string   `json:"batch"`
	ID       string   `json:"id"`
	Title    string   `json:"title,omitempty"`
	Action   string   `json:"action"`
	Request  Envelope `json:"request"`
	Basis    *Basis   `json:"basis,omitempty"`
	QueuedAt int64    `json:"queuedAt"`
	// Begun says that a run has taken it too far to go back, and may have been stopped between doing it and recording that.
	Begun    bool      `json:"begun,omitempty"`
	BinEntry *BinEntry `json:"binEntry,omitempty"`
}

// StoredNotice says that a queued item was skipped or failed.
type StoredNotice struct {
	ID       string         `json:"id"`
	Title    string         `json:"title,omitempty"`
	Action   string         `json:"action"`
	At       int64          `json:"at"`
	Why      wording.Reason `json:"why"`
	BinEntry *BinEntry      `json:"binEntry,omitempty"`
}

func queuePath(home layout.Home) string { return home.Keeper("queue.json") }

// StoredQueue reads the queue. With an error it is empty.
func (e *Engine) StoredQueue() (*StoredQueue, error) {
	var queue StoredQueue
	if _, err := fsx.ReadVersioned(queuePath(e.home), queueVersion, &queue); err != nil {
		return &StoredQueue{}, err
	}
	queue.index()
	return &queue, nil
}

func (q *StoredQueue) index() {
	q.about = map[string][]Waiting{}
	for _, waiting := range q.Items {
		q.about[waiting.ID] = append(q.about[waiting.ID], waiting)
	}
}

// Has says whether an item with this action waits for an id.
func (q *StoredQueue) Has(action, id string) bool { return q.Find(action, id) != nil }

// overrule takes out the queued items that these ones overrule, because the user's last wish counts.
func (q *StoredQueue) overrule(items []*Item) (changed bool) {
	for _, item := range items {
		rule := item.Traits.Overrules
		if rule == nil || item.Status != Planned && !item.Satisfied || !q.Has(rule.Action, item.ID) {
			continue
		}
		q.Items = slices.DeleteFunc(q.Items, func(waiting Waiting) bool { return waiting.ID == item.ID && waiting.Action == rule.Action })
		q.Notices = append(q.Notices, StoredNotice{item.ID, item.Title, rule.Action, time.Now().UnixMilli(), *rule.Why, item.BinEntry})
		changed = true
	}
	if changed {
		q.index()
	}
	return changed
}

func (q *StoredQueue) save(home layout.Home) error {
	q.Version, q.Notices = queueVersion, q.Notices[max(0, len(q.Notices)-maxNotices):]
	if len(q.Items)+len(q.Notices) == 0 {
		return home.Writer.Remove(queuePath(home))
	}
	return home.Writer.WriteJSON(queuePath(home), q)
}

// DismissNotices forgets all notices.
func (e *Engine) DismissNotices(context.Context) error {
	return e.editQueue(func(queue *StoredQueue) bool {
		queue.Notices = nil
		return true
	})
}

// editQueue reads the file again before it writes, because a cancel may have changed it at any time.
func (e *Engine) editQueue(edit func(*StoredQueue) (changed bool)) error {
	defer e.Catalog.Invalidate()
	return state.WithMarksLock(e.home, func() error { return e.rewriteQueue(edit) })
}

// rewriteQueue is editQueue for a caller that has the marks' lock.
func (e *Engine) rewriteQueue(edit func(*StoredQueue) (changed bool)) error {
	queue, err := e.StoredQueue()
	if err != nil || !edit(queue) {
		return err
	}
	return queue.save(e.home)
}

// guardAhead gives a reason to wait if another action on the same thing is queued, which this must not overtake.
func (q *StoredQueue) guardAhead(item *Item, request Request) error {
	if slices.ContainsFunc(q.about[item.ID], func(waiting Waiting) bool { return waiting.Request.Action != request.Action() }) {
		return errBehind.New()
	}
	return nil
}

// notQueued turns a reason to wait into the refusal of an item that is never queued.
func notQueued(wait *wording.Reason) error {
	if errors.Is(wait, errBehind) {
		return wording.New("never-queued-behind")
	}
	return &wording.Reason{Code: "never-queued", Values: map[string]string{}, Cause: wait.Cause}
}

// LastAbout gives the last item that waits for an id, or nil.
func (q *StoredQueue) LastAbout(id string) *Waiting {
	if about := q.about[id]; len(about) > 0 {
		return &about[len(about)-1]
	}
	return nil
}

// Find gives the first item with this action that waits for an id, or nil.
func (q *StoredQueue) Find(action, id string) *Waiting {
	if at := slices.IndexFunc(q.about[id], func(waiting Waiting) bool { return waiting.Action == action }); at >= 0 {
		return &q.about[id][at]
	}
	return nil
}

// replaceable gives the queued item that this one may undo or replace, or nil.
func (q *StoredQueue) replaceable(item *Item) *Waiting {
	if item.Traits.LastCounts {
		return q.Find(item.Action, item.ID)
	}
	return q.LastAbout(item.ID)
}

// reversedBy finds the queued item that this one undoes before it has run.
func (q *StoredQueue) reversedBy(item *Item) *Waiting {
	if last := q.replaceable(item); item.Satisfied && last != nil && last.Action == item.Reverses {
		return last
	}
	return nil
}

// updateQueue adds a request's queued items, and takes out what the request has undone or done already.
func (e *Engine) updateQueue(queue *StoredQueue, request Request, items []*Item) {
	batch, obsolete := shortID(), map[string]bool{}
	var added []Waiting
	var depending []*Item
	for _, item := range items {
		last := queue.replaceable(item)
		waits := item.waits() && item.Within == nil
		if queue.reversedBy(item) != nil {
			obsolete[last.Item] = true
			depending = append(depending, item.end(Done, errUnqueued.New()))
		} else if last != nil && last.Request.Action == request.Action() && (waits || item.Status == Done) {
			obsolete[last.Item] = true
		}
		if waits {
			depending, item.Queued = append(depending, item), shortID()
			added = append(added, Waiting{
				Item: item.Queued, Batch: batch, ID: item.ID, Title: item.Title, Action: item.Action, BinEntry: item.BinEntry,
				Request: forQueue(request, item.ID), Basis: item.Basis.withTicks(request), QueuedAt: time.Now().UnixMilli(),
			})
		}
	}
	if len(added)+len(obsolete) == 0 {
		return
	}
	err := e.editQueue(func(stored *StoredQueue) bool {
		stored.Items = append(slices.DeleteFunc(stored.Items, func(waiting Waiting) bool { return obsolete[waiting.Item] }), added...)
		return true
	})
	if err != nil {
		endAll(depending, Failed, err)
	}
}

// forQueue cuts a request down to one item's share. The id itself is stored beside it.
func forQueue(request Request, id string) Envelope {
	request = withIDs(request, nil)
	if own, ok := request.(Queueable); ok {
		own.ToQueue(id)
	}
	return Encode(request)
}

func shortID() string { return uuid.NewString()[:8] }
