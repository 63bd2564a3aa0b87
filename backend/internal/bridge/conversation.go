package bridge

import (
	"context"
	"time"
)

// savingTime is the least time that DSH gets to write a marker and answer before Keeper's timeout.
const savingTime = 15 * time.Second

// Marker is the parts of a rewind marker. The plugin gives it the shape of the log's format, from the source "rewind".
type Marker struct {
	// ID is the message's id, and starts with "rewind-". A log that has it already is left as it is.
	// With no ID there is no marker, only input to cancel.
	ID string `json:"id"`
	// Text is what the model reads in place of the hidden messages.
	Text string `json:"text"`
	// Format and Surface are those of the log that was planned on. Surface includes the results that close a crashed turn.
	Format  int     `json:"format"`
	Surface []int64 `json:"surface"`
	// Start and End are the first and last nodes of Surface to hide.
	Start int64 `json:"start"`
	End   int64 `json:"end"`
	// Cancels are the ids of queued messages, which leave DSH's inbox if they are still there.
	Cancels []string `json:"cancels,omitempty"`
	// PlanMode turns plan mode on with the marker. Nothing here turns it off.
	PlanMode bool `json:"planMode,omitempty"`
}

// Pause has DSH load an idle conversation afresh, so that it forgets which files the model has read, and start no turn
// in it until resume is called or this process ends. Input that comes meanwhile waits. ctx bounds only the taking.
func (c *Client) Pause(ctx context.Context, id string) (resume func(), err error) {
	return c.keep(ctx, "pause", arguments{"id": id})
}

// Rewind appends a marker to an idle or paused conversation, and returns once it is on the disk.
//
// DSH loads the conversation for this, so it must not be held. Loading closes a crashed turn, also before a refusal.
func (c *Client) Rewind(ctx context.Context, id string, marker Marker) error {
	ctx, cancel := context.WithTimeout(ctx, operationTimeout)
	defer cancel()
	deadline, _ := ctx.Deadline()
	return c.at.call(ctx, "rewind", arguments{"id": id, "marker": marker, "until": deadline.Add(-savingTime).UnixMilli()}, nil)
}

// Rename gives a conversation a title of the user's, also during a turn. It gives the title as DSH has saved it.
func (c *Client) Rename(ctx context.Context, id, title string) (saved string, err error) {
	err = c.at.call(ctx, "rename", arguments{"id": id, "title": title}, &saved)
	return saved, err
}

// UnsentAttachments gives the SHA-256 digests of the uploads that DSH holds for messages that have not been sent.
func (c *Client) UnsentAttachments(ctx context.Context) (digests []string, err error) {
	err = c.at.call(ctx, "unsent-attachments", arguments{}, &digests)
	return digests, err
}

// Successor describes the conversation that continues another. The plugin copies the folder, preset, permissions, plan
// mode and model from the old one.
type Successor struct {
	From string
	// WorkspaceID is that of the old one's folder. With none, the new one is ungrouped.
	WorkspaceID string
	// An empty Title is left to DSH, which also cuts one to 80 bytes.
	Title string
}

// Created is the outcome of Create.
type Created struct {
	ID string
	// LostPreset is the old one's preset, if that is gone or no longer works. DSH's default then stands in for it.
	LostPreset string
}

// Create makes a conversation. Each call makes another, which DSH lists only once it has a prompt.
func (c *Client) Create(ctx context.Context, next Successor) (created Created, err error) {
	err = c.at.call(ctx, "create", arguments{"from": next.From, "workspace": next.WorkspaceID, "title": next.Title}, &created)
	return created, err
}
