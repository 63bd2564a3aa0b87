package change

import (
	"cmp"
	"errors"

	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/wording"
)

// Plan is a preview or a result. The types in this file are the JSON that users see, so they stay compatible.
type Plan struct {
	Items []Result `json:"items"`
	// WillQueue says, in a preview, that confirming will queue the change.
	WillQueue bool `json:"willQueue"`
	// Undo, when applied, reverses the done and queued items. It is offered until UndoUntil.
	Undo      *Envelope `json:"undo" ts_type:"import('./requests').Request"`
	UndoUntil *int64    `json:"undoUntil"`
}

// Result is an Item as the user sees it.
type Result struct {
	ID     string `json:"id"`
	Status string `json:"status"`
	// Reason is Why as an English sentence. A planned or done item may have one too, as a remark.
	Reason *string         `json:"reason"`
	Files  []File          `json:"files"`
	Why    *wording.Reason `json:"why"`
	Title  *string         `json:"title"`
	// Action is the request's, except in a clean, where it is the advice: attach, archive or delete.
	Action string `json:"action"`
	// Bytes is what the item removes or brings back.
	Bytes     int64   `json:"bytes"`
	Subagents int     `json:"subagents"`
	Went      *string `json:"went"`
	Text      *string `json:"text"`
	// Key stands for what was previewed of a planned item. Confirm takes it back.
	Key string `json:"key"`
	Hints
	// Unqueued says that it only takes its opposite out of the queue, and Stale that it changed after its preview.
	Unqueued bool `json:"unqueued,omitempty"`
	Stale    bool `json:"stale,omitempty"`
	// QueueItem is the item in the queue that a queued one waits as. One that waits in the journal has none.
	QueueItem string    `json:"queueItem,omitempty"`
	BinEntry  *BinEntry `json:"binEntry,omitempty"`
}

// BinEntry has what the bin's list names an untitled entry by, for an item that outlasts the entry.
type BinEntry struct {
	Kind string `json:"kind"`
	// ID is that of the conversation that it is about, if any.
	ID string `json:"id,omitempty"`
}

// Hints let the page act on an item's reason without knowing its wording. They end with that reason.
type Hints struct {
	RemovesWorktree bool `json:"removesWorktree,omitempty"`
	// NeedsConsent says that it was skipped because the user must see a preview first.
	NeedsConsent bool `json:"needsConsent,omitempty"`
	UndoesRepair bool `json:"undoesRepair,omitempty"`
	// NextStep is what the user must do to DSH after a connect: reload its page, or restart it.
	NextStep string `json:"nextStep,omitempty"`
}

// File is a project file's line in an Item.
type File struct {
	Path string `json:"path"`
	// Status is Planned for a ticked file and Skipped for another, and later its result.
	Status string          `json:"status"`
	Reason *string         `json:"reason"`
	Why    *wording.Reason `json:"why"`
	// Offered says that the user may tick or untick it.
	Offered bool `json:"offered"`
	// Source says what tells of its change: checkpoint, snapshot or log. In a rewind, Effect is restore, remove or merge.
	Source string `json:"source,omitempty"`
	Effect string `json:"effect,omitempty"`
	// Seen is the SHA-256 of the content that the plan was made from, or empty where there was no file.
	Seen string `json:"-"`

	// asLogged says that the conversation made it, and that it holds just what the log says.
	asLogged bool
}

// Result gives the item as the user sees it.
func (i *Item) Result() Result {
	files := jsonx.List(i.Files, func(f *File) File {
		return File{Path: f.Path, Status: f.Status, Reason: f.Why.Sentence(), Why: f.Why, Offered: f.Offered, Source: f.Source, Effect: f.Effect}
	})
	return Result{
		ID: i.ID, Status: i.Status, Reason: i.Why.Sentence(), Files: files, Why: i.Why, Title: jsonx.OrNull(i.Title), Action: i.Action,
		Bytes: i.Bytes, Subagents: i.Subagents, Went: jsonx.OrNull(i.Went), Text: jsonx.OrNull(i.Text), Key: i.Key(),
		Hints: i.Hints, Unqueued: errors.Is(i.Why, errUnqueued), Stale: errors.Is(i.Why, errStale),
		QueueItem: i.waitsAs(), BinEntry: i.BinEntry,
	}
}

func (i *Item) waitsAs() string {
	if outer := cmp.Or(i.Within, i); outer.waits() {
		return outer.Queued
	}
	return ""
}

// Results never gives nil, so that an empty list is [] in JSON.
func Results(items []*Item) []Result { return jsonx.List(items, (*Item).Result) }

// QueueItem is a change that waits for DSH to exit or for a bridge.
type QueueItem struct {
	// Item is its own id in the queue; ID is that of the conversation, finding or bin entry.
	Item     string  `json:"item"`
	ID       string  `json:"id"`
	Title    *string `json:"title"`
	Action   string  `json:"action"`
	QueuedAt int64   `json:"queuedAt"`
	// Begun says that it is too late to cancel it whole.
	Begun bool `json:"begun"`
	// To is where a delete sends what it removes: recycle, bin or permanent. It is null for any other action.
	To       *string   `json:"to"`
	BinEntry *BinEntry `json:"binEntry,omitempty"`
}

// QueueProgress is how far a run of the queue has come.
type QueueProgress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}

// Notice says that a queued change was skipped or failed. It stays until dismissed.
type Notice struct {
	ID       string          `json:"id"`
	Title    *string         `json:"title"`
	Action   string          `json:"action"`
	At       int64           `json:"at"`
	Reason   string          `json:"reason"`
	Why      *wording.Reason `json:"why"`
	BinEntry *BinEntry       `json:"binEntry,omitempty"`
}

// Queue is what waits, and what became of the items that did not run.
type Queue struct {
	Items   []QueueItem `json:"items"`
	Notices []Notice    `json:"notices"`
	// Interrupted counts the items of a change that was cut short. They are finished before the next change.
	Interrupted int `json:"interrupted"`
	// Running is null unless the queue is being run.
	Running *QueueProgress `json:"running"`
}

// Queue gives what waits for DSH, and the notices about what did not run.
func (e *Engine) Queue() (Queue, error) {
	queue, queueErr := e.StoredQueue()
	interrupted, journalErr := e.interrupted()
	running := e.queueProgress.Load()
	// Another process's run shows only in the items that it has begun.
	begun := len(filter(queue.Items, func(w Waiting) bool { return w.Begun }))
	if running == nil && begun > 0 && !e.whileIdle(func() {}) {
		running = &QueueProgress{begun, len(queue.Items)}
	}
	return Queue{
		Items: jsonx.List(queue.Items, func(w Waiting) QueueItem {
			return QueueItem{
				Item: w.Item, ID: w.ID, Title: jsonx.OrNull(w.Title), Action: w.Action, QueuedAt: w.QueuedAt, Begun: w.Begun,
				To: jsonx.OrNull(e.destinationOf(w)), BinEntry: w.BinEntry,
			}
		}),
		Notices: jsonx.List(queue.Notices, func(n StoredNotice) Notice {
			return Notice{ID: n.ID, Title: jsonx.OrNull(n.Title), Action: n.Action, At: n.At, Reason: n.Why.Error(), Why: &n.Why, BinEntry: n.BinEntry}
		}),
		Interrupted: interrupted, Running: running,
	}, errors.Join(queueErr, journalErr)
}

// destinationOf goes by the item's action, because a cleanup's request has a destination also where it only archives.
func (e *Engine) destinationOf(w Waiting) string {
	if w.Action != Delete {
		return ""
	}
	request, err := e.Decode(w.Request)
	if err != nil {
		return ""
	}
	return DestinationOf(request)
}
