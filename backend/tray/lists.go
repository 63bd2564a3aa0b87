package tray

import (
	"encoding/json"
	"errors"
	"sync"

	"github.com/klauspost/compress/zstd"

	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/capability/overview"
)

// ListVersion is the version of the conversations in Lists. The window counts its own from there.
const ListVersion = 1

// Lists is what a window's first screen shows. The tray has read the home already, and a new window has not.
type Lists struct {
	Overview      overview.Overview         `json:"overview"`
	Workspaces    []conversations.Workspace `json:"workspaces"`
	Conversations conversations.Listing     `json:"conversations"`
}

// prepareLists works while the window's program is still being loaded. The caller holds the mutex.
func (t *Tray) prepareLists() {
	if h := t.home; h.service != nil {
		lists := sync.OnceValues(h.lists)
		t.window.lists = lists
		h.serving.Go(func() { _, _ = lists() })
	}
}

// lists gives compressed JSON, because JSON-RPC goes over every byte of an answer several times.
func (h *home) lists() ([]byte, error) {
	overview, overviewErr := h.service.Overview.Read(h.ctx)
	workspaces, workspacesErr := h.service.Conversations.Workspaces(h.ctx)
	rows, rowsErr := h.service.Conversations.List(h.ctx, conversations.Filter{All: true})
	if err := errors.Join(overviewErr, workspacesErr, rowsErr); err != nil {
		return nil, err
	}
	text, err := json.Marshal(Lists{overview, workspaces, conversations.Listing{Version: ListVersion, Whole: true, Changed: rows}})
	return zstd.EncodeTo(nil, text), err
}

// Lists is Client.Lists.
func (c *Calls) Lists(_ None, packed *[]byte) (err error) {
	t := c.tray
	var lists func() ([]byte, error)
	t.mutex.Lock()
	if t.window.peer == c {
		lists, t.window.lists = t.window.lists, nil
	}
	t.mutex.Unlock()
	if lists == nil {
		return errors.New("no lists are prepared for this window")
	}
	*packed, err = lists()
	return err
}
