package window

import (
	"context"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/store/label"
	"dsh-keeper/backend/keeper"
)

// Conversations lists, stars, locks and labels conversations.
type Conversations struct{ shell *Shell }

// List lists what changed since a version, subagents and blank conversations included. 0 gives them all.
func (c *Conversations) List(since int64) (Listing, error) {
	return withHome(c.shell, func(h *home) (Listing, error) {
		// Reading under the lock keeps an older list from getting a newer version.
		h.listed.mutex.Lock()
		defer h.listed.mutex.Unlock()
		current, err := h.service.Conversations.List(h.ctx, conversations.Filter{All: true})
		if err != nil {
			return Listing{}, err
		}
		return h.listed.record(current, since), nil
	})
}

// Workspaces lists DSH's workspaces, empty ones too.
func (c *Conversations) Workspaces() ([]conversations.Workspace, error) {
	return withHome(c.shell, func(h *home) ([]conversations.Workspace, error) { return h.service.Conversations.Workspaces(h.ctx) })
}

// Mark applies favorite, unfavorite, lock or unlock, and gives a result for each conversation.
func (c *Conversations) Mark(action string, ids []string) (plan change.Plan, err error) {
	err = Update(c.shell, func(service *keeper.Service, ctx context.Context) (err error) {
		plan.Items, err = service.Marks.Set(ctx, action, ids)
		return err
	})
	return plan, err
}

// Label changes these conversations' tags or note, and gives a result for each.
func (c *Conversations) Label(ids []string, edit label.Edit) (plan change.Plan, err error) {
	err = Update(c.shell, func(service *keeper.Service, ctx context.Context) (err error) {
		plan.Items, err = service.Marks.Label(ctx, "label", ids, edit)
		return err
	})
	return plan, err
}

// Listing is how the list of all conversations differs from the version that the page has.
// While DSH runs, a row changes every few seconds, and sending 20,000 each time would stall the page.
type Listing struct {
	Version int64 `json:"version"`
	// Whole says that Changed is the entire list, and replaces what the page has.
	Whole   bool                         `json:"whole"`
	Changed []conversations.Conversation `json:"changed"`
	Removed []string                     `json:"removed"`
	// Defaults has the fields that the JSON leaves out of a row.
	Defaults *conversations.Conversation `json:"defaults,omitempty"`
}

// MarshalJSON leaves out each row's null, false and zero fields, which are a third of what the page would have to parse.
func (l Listing) MarshalJSON() ([]byte, error) {
	changed, err := json.Marshal(l.Changed, json.OmitZeroStructFields(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	return json.Marshal(map[string]any{
		"version": l.Version, "whole": l.Whole, "changed": jsontext.Value(changed), "removed": l.Removed, "defaults": conversations.Conversation{},
	})
}

// listVersions counts across homes, so that a version from one home is never valid in another.
var listVersions atomic.Int64

// listHistory remembers in which version each conversation last changed or left.
type listHistory struct {
	mutex   sync.Mutex
	first   int64
	rows    map[string]listedRow
	removed map[string]int64
}

type listedRow struct {
	conversations.Conversation
	version int64
}

func (l *listHistory) record(current []conversations.Conversation, since int64) Listing {
	version := listVersions.Add(1)
	if l.first == 0 {
		l.first, l.removed = version, map[string]int64{}
	}
	listing := Listing{Version: version, Whole: since < l.first, Changed: []conversations.Conversation{}, Removed: []string{}}
	rows := make(map[string]listedRow, len(current))
	for _, conversation := range current {
		row, known := l.rows[conversation.ID]
		if !known || !reflect.DeepEqual(row.Conversation, conversation) {
			row = listedRow{conversation, version}
		}
		rows[row.ID] = row
		delete(l.removed, row.ID)
		if row.version > since {
			listing.Changed = append(listing.Changed, conversation)
		}
	}
	for id := range l.rows {
		if _, present := rows[id]; !present {
			l.removed[id] = version
		}
	}
	for id, leftIn := range l.removed {
		if leftIn > since && !listing.Whole {
			listing.Removed = append(listing.Removed, id)
		}
	}
	l.rows = rows
	return listing
}

// Snapshots measures each conversation's snapshots.
func (s *Shell) Snapshots() ([]Snapshot, error) {
	return withHome(s, func(h *home) ([]Snapshot, error) { return h.service.Conversations.Snapshots(h.ctx) })
}
