package window

import (
	"context"
	"encoding/json"
	"reflect"
	"sync"
	"sync/atomic"

	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/store/label"
	"dsh-keeper/backend/keeper"
	"dsh-keeper/backend/tray"
)

// Conversations lists, stars, locks and labels conversations.
type Conversations struct{ shell *Shell }

// List lists what changed since a version, subagents and blank conversations included. 0 gives them all.
func (c *Conversations) List(since int64) (conversations.Listing, error) {
	return withHome(c.shell, func(h *home) (conversations.Listing, error) {
		// Reading under the lock keeps an older list from getting a newer version.
		h.listed.mutex.Lock()
		defer h.listed.mutex.Unlock()
		current, err := h.service.Conversations.List(h.ctx, conversations.Filter{All: true})
		if err != nil {
			return conversations.Listing{}, err
		}
		if since == tray.ListVersion && h.listed.first == 0 && h.opening != nil {
			h.listed.startFrom(h.opening)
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

// startFrom takes the tray's list for the first version, so that the page is not sent all of it again.
func (l *listHistory) startFrom(opening *opening) {
	var lists tray.Lists
	if text, err := opening.lists(); err != nil || json.Unmarshal(text, &lists) != nil {
		return
	}
	l.recordAs(tray.ListVersion, lists.Conversations.Changed, tray.ListVersion)
}

func (l *listHistory) record(current []conversations.Conversation, since int64) conversations.Listing {
	return l.recordAs(tray.ListVersion+listVersions.Add(1), current, since)
}

func (l *listHistory) recordAs(version int64, current []conversations.Conversation, since int64) conversations.Listing {
	if l.first == 0 {
		l.first, l.removed = version, map[string]int64{}
	}
	listing := conversations.Listing{Version: version, Whole: since < l.first, Changed: []conversations.Conversation{}, Removed: []string{}}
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
