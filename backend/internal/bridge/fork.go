package bridge

import "context"

// Fork makes a conversation that holds all of another's events before the rewind marker with this id, and gives its id.
func (c *Client) Fork(ctx context.Context, id, marker, title string) (forked string, err error) {
	err = c.at.call(ctx, "fork", arguments{"id": id, "marker": marker, "title": title}, &forked)
	return forked, err
}
