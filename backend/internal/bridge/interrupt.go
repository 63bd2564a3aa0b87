package bridge

import "context"

// Waits gives the waits that are open now.
func (c *Client) Waits(ctx context.Context) (waits []Event, err error) {
	err = c.at.call(ctx, "waits", nil, &waits)
	return waits, err
}

// Reject refuses the approval with this Event.Wait, and returns once DSH has logged that. An answer from DSH's own page wins.
func (c *Client) Reject(ctx context.Context, wait string) error {
	return c.at.call(ctx, "reject", arguments{"wait": wait}, nil)
}

// StopTurn cancels the turns of a conversation and its subagents, and returns once they have ended. Queued input stays.
// With an Event.Wait, it stops nothing once that wait is over.
func (c *Client) StopTurn(ctx context.Context, id, wait string) error {
	return c.at.call(ctx, "stop", arguments{"id": id, "wait": wait}, nil)
}
