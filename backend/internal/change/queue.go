package change

import (
	"context"
	"slices"
	"time"

	"github.com/google/uuid"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

const (
	queueVersion = 1
	maxNotices   = 500
)

// Queue is the changes that wait for DSH, in order, and what became of those that did not run.
type Queue struct {
	Version int       `json:"version"`
	Items   []Waiting `json:"items"`
	Notices []Notice  `json:"notices"`

	// about holds the items as they were read, by the id that they are about.
	about map[string][]Waiting
}

// Waiting is a queued item. It holds no steps: it is planned again when its turn comes.
type Waiting struct {
	Item string `json:"item"`
	// Batch is shared by the items that were asked for together.
	Batch    string  `json:"batch"`
	ID       string  `json:"id"`
	Title    string  `json:"title,omitempty"`
	Action   string  `json:"action"`
	Request  Request `json:"request"`
	Basis    *basis  `json:"basis,omitempty"`
	QueuedAt int64   `json:"queuedAt"`
	// Begun says that a run has come to it before, and may have been stopped between doing it and recording that.
	Begun bool `json:"begun,omitempty"`
}

// basis is the conversation as the user knew it when asking.
type basis struct {
	LastPromptAt int64 `json:"lastPromptAt"`
	Archived     bool  `json:"archived"`
	LogBytes     int64 `json:"logBytes"`
}

func basisOf(c *catalog.Conversation) *basis {
	if c == nil {
		return nil
	}
	return &basis{c.LastPromptAt, c.Archived, c.Stamp.Size}
}

// Notice says that a queued item lapsed or failed.
type Notice struct {
	ID     string         `json:"id"`
	Title  string         `json:"title,omitempty"`
	Action string         `json:"action"`
	At     int64          `json:"at"`
	Why    wording.Reason `json:"why"`
}

func queuePath(home layout.Home) string { return home.Keeper("queue.json") }

func readQueue(home layout.Home) (*Queue, error) {
	var queue Queue
	if _, err := fsx.ReadVersioned(queuePath(home), queueVersion, &queue); err != nil {
		return &Queue{}, err
	}
	queue.index()
	return &queue, nil
}

func (q *Queue) index() {
	q.about = map[string][]Waiting{}
	for _, waiting := range q.Items {
		q.about[waiting.ID] = append(q.about[waiting.ID], waiting)
	}
}

func (q *Queue) holds(action, id string) bool {
	return slices.ContainsFunc(q.about[id], func(waiting Waiting) bool { return waiting.Action == action })
}

// overrule lets a queued delete lapse when its conversation is unarchived: the user's last wish is to keep it.
func (q *Queue) overrule(items []*Item) (changed bool) {
	for _, item := range items {
		if item.Action != Unarchive || item.Status != Planned && !item.Satisfied || !q.holds(Delete, item.ID) {
			continue
		}
		q.Items = slices.DeleteFunc(q.Items, func(waiting Waiting) bool { return waiting.ID == item.ID && waiting.Action == Delete })
		q.Notices = append(q.Notices, Notice{item.ID, item.Title, Delete, time.Now().UnixMilli(), *wording.New("lapsed-archived")})
		changed = true
	}
	if changed {
		q.index()
	}
	return changed
}

func (q *Queue) save(home layout.Home) error {
	q.Version, q.Notices = queueVersion, q.Notices[max(0, len(q.Notices)-maxNotices):]
	if len(q.Items)+len(q.Notices) == 0 {
		return fsx.Remove(queuePath(home))
	}
	return fsx.WriteJSON(queuePath(home), q)
}

// Queue reads the queue. With an error it is empty.
func (e *Engine) Queue() (*Queue, error) { return readQueue(e.home) }

// CancelQueued takes out the items with these ids, or about these ids, and returns them.
func (e *Engine) CancelQueued(ctx context.Context, ids []string) (cancelled []Waiting, err error) {
	named := func(waiting Waiting) bool {
		return slices.Contains(ids, waiting.Item) || slices.Contains(ids, waiting.ID)
	}
	err = e.editQueue(ctx, func(queue *Queue) {
		cancelled = filter(queue.Items, named)
		queue.Items = slices.DeleteFunc(queue.Items, named)
	})
	return cancelled, err
}

// DismissNotices forgets all notices.
func (e *Engine) DismissNotices(ctx context.Context) error {
	return e.editQueue(ctx, func(queue *Queue) { queue.Notices = nil })
}

func (e *Engine) editQueue(ctx context.Context, edit func(*Queue)) error {
	return e.Locked(ctx, func() error {
		queue, err := readQueue(e.home)
		if err != nil {
			return err
		}
		edit(queue)
		return queue.save(e.home)
	})
}

// guardAhead gives a reason to wait when another kind of change to the same thing does, which this must not overtake.
func (q *Queue) guardAhead(item *Item, request Request) error {
	if slices.ContainsFunc(q.about[item.ID], func(waiting Waiting) bool { return waiting.Request.Action != request.Action }) {
		return wording.New("queued-behind")
	}
	return nil
}

// notQueued turns a reason to wait into the refusal of an item that is never queued.
func notQueued(wait *wording.Reason) error {
	if wait.Code == "queued-behind" {
		return wording.New("never-queued-behind")
	}
	return &wording.Reason{Code: "never-queued", Values: map[string]string{}, Cause: wait.Cause}
}

// LastAbout gives the last item that waits for an id, or nil.
func (q *Queue) LastAbout(id string) *Waiting {
	if about := q.about[id]; len(about) > 0 {
		return &about[len(about)-1]
	}
	return nil
}

// reversedBy finds the queued item that this one undoes before it has run.
func (q *Queue) reversedBy(item *Item) *Waiting {
	if last := q.LastAbout(item.ID); item.Satisfied && last != nil && last.Action == item.Reverses {
		return last
	}
	return nil
}

// updateQueue adds a request's queued items, and takes out what the request has undone or done already.
func (e *Engine) updateQueue(queue *Queue, view *catalog.View, request Request, items []*Item) {
	batch, obsolete := shortID(), map[string]bool{}
	var added []Waiting
	var depending []*Item
	for _, item := range items {
		last := queue.LastAbout(item.ID)
		waits := item.Status == Queued && !item.journaled && item.Within == nil
		if queue.reversedBy(item) != nil {
			obsolete[last.Item] = true
			depending = append(depending, item.end(Done, wording.New("unqueued")))
		} else if last != nil && last.Request.Action == request.Action && (waits || item.Status == Done) {
			obsolete[last.Item] = true
		}
		if waits {
			depending = append(depending, item)
			added = append(added, Waiting{
				Item: shortID(), Batch: batch, ID: item.ID, Title: item.Title, Action: item.Action,
				Request: request.forLater(item.ID), Basis: basisOf(view.Find(item.ID)), QueuedAt: time.Now().UnixMilli(),
			})
		}
	}
	if len(added)+len(obsolete) == 0 {
		return
	}
	queue.Items = append(slices.DeleteFunc(queue.Items, func(waiting Waiting) bool { return obsolete[waiting.Item] }), added...)
	if err := queue.save(e.home); err != nil {
		endAll(depending, Failed, err)
	}
}

// forLater cuts a request down to one id. Nobody will be there to take up an Undo, or to be warned of a worktree.
func (r Request) forLater(id string) Request {
	r.IDs, r.OfferUndo, r.RemoveWorktrees = nil, false, false
	r.Repin = filter(r.Repin, func(other string) bool { return other == id })
	return r
}

func shortID() string { return uuid.NewString()[:8] }
