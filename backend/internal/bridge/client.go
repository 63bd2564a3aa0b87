// Package bridge holds Keeper's plugin for DSH, installs it in a home, and talks to it.
package bridge

import (
	"context"
	"net/url"
	"slices"
	"sync"
	"time"

	"dsh-keeper/backend/internal/lazy"
)

const (
	// cacheBatch keeps one request short where DSH rewrites its whole cache file for each record.
	cacheBatch = 100
	// refreshBatch keeps one request under the plugin's limit on bodies.
	refreshBatch   = 5000
	releaseTimeout = 5 * time.Second
)

// Client talks to the plugin in one DSH. Its fields are as the handshake found them.
//
// Every operation but Create can be repeated. An error is a *BusyError, an *UnavailableError, or else DSH's refusal,
// after which nothing has changed. All three unwrap to a *wording.Reason.
type Client struct {
	PID int
	// Current says that the plugin's code is this binary's.
	Current bool
	// AwaitsPage says that DSH serves a page, and none with this plugin's half has connected yet.
	AwaitsPage bool
	// Profile is empty where DSH does not tell.
	Profile string
	// Started says that DSH has loaded all its plugins.
	Started bool
	Can     map[Capability]bool
	// Resident has the id of each conversation in DSH's memory, with what it is busy with.
	Resident map[string][]string
	// Waiting has the kind of wait of each conversation that has one.
	Waiting map[string]string

	at presence
}

// Check fails once the plugin that was found is gone or was loaded anew, either of which ends its holds.
func (c *Client) Check(ctx context.Context) error { return c.at.call(ctx, "check", nil, nil) }

// Hold takes conversations and their subagents out of DSH's pages and memory, and keeps DSH from resuming them until
// release is called or this process ends. ctx bounds only the taking.
//
// DSH closes a crashed turn when it takes the hold, so a log may grow. Where DSH has leases, the hold is the lease.
func (c *Client) Hold(ctx context.Context, ids []string) (release func(), err error) {
	if len(ids) == 0 {
		return func() {}, nil
	}
	return c.keep(ctx, "hold", arguments{"ids": ids})
}

// keep begins an operation that lasts as long as its connection.
func (c *Client) keep(ctx context.Context, operation string, input arguments) (end func(), err error) {
	lasting, disconnect := context.WithCancel(context.WithoutCancel(ctx))
	taking, cancel := context.WithTimeout(ctx, operationTimeout)
	defer cancel()
	keepConnected := context.AfterFunc(taking, disconnect)

	body, err := c.at.post(lasting, operation, input)
	if err != nil {
		return nil, err
	}
	var token int
	if err = c.at.readAnswer(body, &token); err == nil && !keepConnected() {
		err = c.at.lost()
	}
	if err != nil {
		_ = body.Close()
		return nil, err
	}
	return sync.OnceFunc(func() {
		// Closing the connection also ends the hold, but does not wait until it has ended.
		releasing, cancel := context.WithTimeout(lasting, releaseTimeout)
		defer cancel()
		_ = c.at.call(releasing, "end-"+operation, arguments{"token": token}, nil)
		_ = body.Close()
		disconnect()
	}), nil
}

// Archive archives an idle conversation as DSH itself does, which may then remove its git worktree.
func (c *Client) Archive(ctx context.Context, id string) error {
	return c.at.call(ctx, "archive", arguments{"id": id}, nil)
}

// ArchiveQuietly only puts an idle conversation on the archive list and drops its pin, so that its worktree stays.
func (c *Client) ArchiveQuietly(ctx context.Context, id string) error {
	return c.at.call(ctx, "archive-quietly", arguments{"id": id}, nil)
}

// Unarchive brings a conversation back to the sidebar.
func (c *Client) Unarchive(ctx context.Context, id string) error {
	return c.at.call(ctx, "unarchive", arguments{"id": id}, nil)
}

// Pin pins a conversation.
func (c *Client) Pin(ctx context.Context, id string) error {
	return c.at.call(ctx, "pin", arguments{"id": id}, nil)
}

// Attach makes a conversation a member of exactly one workspace. It goes last unless beforeID is a member.
func (c *Client) Attach(ctx context.Context, id, workspaceID, beforeID string) error {
	return c.at.call(ctx, "attach", arguments{"id": id, "workspace": workspaceID, "before": beforeID}, nil)
}

// Forget drops an id from every list of the registry, and its row from the sidebar. Move its folder out first.
func (c *Client) Forget(ctx context.Context, id string) error {
	return c.at.call(ctx, "forget", arguments{"id": id}, nil)
}

// DropCache deletes projection cache records.
func (c *Client) DropCache(ctx context.Context, ids []string) error {
	return c.inBatches(ctx, "drop-cache", "ids", ids, cacheBatch)
}

// RebuildCache has DSH compute cache records from the logs. A log that DSH cannot read gets none, and is no error.
func (c *Client) RebuildCache(ctx context.Context, ids []string) error {
	return c.inBatches(ctx, "rebuild-cache", "ids", ids, cacheBatch)
}

// Refresh has the sidebar follow folders that entered or left the home.
func (c *Client) Refresh(ctx context.Context, added, removed []string) error {
	if err := c.inBatches(ctx, "refresh", "removed", removed, refreshBatch); err != nil {
		return err
	}
	return c.inBatches(ctx, "refresh", "added", added, refreshBatch)
}

func (c *Client) inBatches(ctx context.Context, operation, argument string, ids []string, size int) error {
	for batch := range slices.Chunk(ids, size) {
		if err := c.at.call(ctx, operation, arguments{argument: batch}, nil); err != nil {
			return err
		}
	}
	return nil
}

const raiseDesktop = "dsh://open"

// RaiseURL brings DSH's window to the front when the system opens it. It is empty for a page in a browser.
func (c *Client) RaiseURL() string {
	if c.Profile == "desktop" {
		return raiseDesktop
	}
	return ""
}

// webOrigin keeps the system from opening anything but a web page.
var webOrigin = lazy.Regexp(`^https?://[\w.:\[\]-]+$`)

// Opened is the outcome of Open.
type Opened struct {
	// Navigated says that a page of DSH now shows the conversation.
	Navigated bool
	// URL raises DSH when the system opens it. It is empty when that would only add a second tab to a browser.
	URL string
}

// Open has DSH's page show a conversation. DSH refuses an archived one.
func (c *Client) Open(ctx context.Context, id string) (Opened, error) {
	var page struct {
		Navigated, Desktop bool
		Origin             string
	}
	if err := c.at.call(ctx, "open", arguments{"id": id}, &page); err != nil {
		return Opened{}, err
	}
	opened := Opened{Navigated: page.Navigated}
	switch {
	case page.Desktop:
		opened.URL = raiseDesktop
	case !page.Navigated && webOrigin().MatchString(page.Origin):
		opened.URL = page.Origin + "/#keeper-open=" + url.QueryEscape(id)
	}
	return opened, nil
}
