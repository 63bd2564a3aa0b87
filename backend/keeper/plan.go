package keeper

import (
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/wording"
)

// The statuses of an Item.
const (
	StatusPlanned = "planned"
	StatusDone    = "done"
	StatusQueued  = "queued"
	StatusSkipped = "skipped"
	StatusFailed  = "failed"
)

// Item is one line of a preview or of a result.
type Item struct {
	ID     string `json:"id"`
	Status string `json:"status"`
	// Reason is Why as an English sentence. A planned or done item may have one too, as a remark.
	Reason *string `json:"reason"`
	// Files are the project files involved.
	Files []ItemFile `json:"files"`

	Why   *Reason `json:"why"`
	Title *string `json:"title"`
	// Action is the request's, except in a clean, where it is the advice: attach, archive or delete.
	Action string `json:"action"`
	// Bytes is what the item removes or brings back.
	Bytes     int64 `json:"bytes"`
	Subagents int   `json:"subagents"`
	// Went is where the removed bytes are now: recycle, bin or permanent.
	Went *string `json:"went"`
	// Text is what a connect adds to DSH's patch file, the last of Files.
	Text *string `json:"text"`
	// Key stands for what was previewed of a planned item. Confirm takes it back.
	Key string `json:"key"`
}

// ItemFile is a project file's share in an Item.
type ItemFile struct {
	Path string `json:"path"`
	// Status is planned for a ticked file, and skipped for one that is not.
	Status string  `json:"status"`
	Reason *string `json:"reason"`

	Why *Reason `json:"why"`
	// Offered says that the user may tick or untick it.
	Offered bool `json:"offered"`
}

// Plan is a preview or a result.
type Plan struct {
	Items []Item `json:"items"`
	// WillQueue says, in a preview, that confirming will queue the change.
	WillQueue bool `json:"willQueue"`
	// Undo, when applied, reverses the done and queued items. It is offered until UndoUntil.
	Undo      *Request `json:"undo"`
	UndoUntil *int64   `json:"undoUntil"`
}

// Progress reports long work. It may be called from any goroutine.
type Progress func(done, total int)

func fileOf(file *change.File) ItemFile {
	return ItemFile{Path: file.Path, Status: file.Status, Reason: sentence(file.Why), Why: file.Why, Offered: file.Offered}
}

func itemOf(item *change.Item) Item {
	return Item{
		ID: item.ID, Status: item.Status, Reason: sentence(item.Why), Files: each(item.Files, fileOf), Why: item.Why, Title: orNull(item.Title),
		Action: item.Action, Bytes: item.Bytes, Subagents: item.Subagents, Went: orNull(item.Went), Key: item.Key(),
	}
}

func conclude(item *change.Item, err error) {
	if item.Status = StatusDone; err != nil {
		item.Status, item.Why = StatusFailed, wording.Of(err)
	}
}
