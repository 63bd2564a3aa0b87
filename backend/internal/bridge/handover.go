package bridge

import "context"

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
