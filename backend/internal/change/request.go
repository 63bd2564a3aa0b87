// Package change is the one road to any write in DSH's home: plan, guards, journal and queue.
//
// A capability turns a Request into Items with Steps, and does not know DSH's state. The Engine runs the steps through
// a Store, or queues the request until it has one.
package change

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

// The actions of a Request, and of an Item.
const (
	Archive        = "archive"
	Unarchive      = "unarchive"
	Attach         = "attach"
	Delete         = "delete"
	Clean          = "clean"
	CleanSnapshots = "clean-snapshots"
	Restore        = "restore"
	Purge          = "purge"
	Move           = "move"
	Relink         = "relink"
	Repair         = "repair"
	Import         = "import"
	// SendOn passes an entry of Keeper's bin to the system's.
	SendOn = "send-on"
)

// Where removed things go.
const (
	ToRecycle   = "recycle"
	ToBin       = "bin"
	ToPermanent = "permanent"
)

// UndoWindow is how long an Undo is offered.
const UndoWindow = 10 * time.Minute

// Request asks for a change. Its IDs are whole ids. The queue stores it, so its JSON is a stored format.
type Request struct {
	Action        string   `json:"action"`
	IDs           []string `json:"ids,omitempty"`
	IdleMs        int64    `json:"idleMs,omitempty"`
	Archived      bool     `json:"archived,omitempty"`
	To            string   `json:"to,omitempty"`
	Kind          string   `json:"kind,omitempty"`
	WithSnapshots bool     `json:"withSnapshots,omitempty"`
	OfferUndo     bool     `json:"offerUndo,omitempty"`
	Repin         []string `json:"repin,omitempty"`
	// RemoveWorktrees comes with an archive whose preview the user can see.
	RemoveWorktrees bool `json:"removeWorktrees,omitempty"`
	// WithFiles takes the project files along that start ticked. Tick and Untick are the user's departures from that.
	WithFiles bool     `json:"withFiles,omitempty"`
	Tick      []string `json:"tick,omitempty"`
	Untick    []string `json:"untick,omitempty"`
	// Folder is where a move, relink or import leads.
	Folder string `json:"folder,omitempty"`
	// Source is the old folder of a relink, or the zip of an import. Folders maps the folders that it names to this machine's.
	Source  string            `json:"source,omitempty"`
	Folders map[string]string `json:"folders,omitempty"`
	Rewind  *Rewind           `json:"rewind,omitempty"`
}

// Idle is the request's threshold, or 0.
func (r Request) Idle() time.Duration { return time.Duration(r.IdleMs) * time.Millisecond }

// Scene is what a plan is made from.
type Scene struct {
	*catalog.View
	Now time.Time
	// Unattended says that the request comes from the queue, so that nobody can be asked.
	Unattended bool
	// Unsettled names what the changes in the journal are about.
	Unsettled map[string]bool
	// Bin lists Keeper's bin.
	Bin func() ([]*bin.Entry, error)
	// Queue reads the queue.
	Queue func() (*Queue, error)
}

// Planner gives an Item for everything that a request names or selects. It writes nothing.
type Planner func(ctx context.Context, scene *Scene, request Request) ([]*Item, error)

// Select gives an Item for each conversation that a request names or, if it names none, each that selects takes.
func (s *Scene) Select(request Request, selects func(*catalog.Conversation) bool) []*Item {
	var items []*Item
	for _, id := range request.IDs {
		if c := s.Find(id); c != nil {
			items = append(items, NewItem(request.Action, c))
		} else {
			missing := &Item{ID: id, Action: request.Action}
			items = append(items, missing.Skip(wording.New("not-found", "id", id)))
		}
	}
	if len(request.IDs) > 0 {
		return items
	}
	for _, c := range s.Conversations {
		if selects(c) {
			items = append(items, NewItem(request.Action, c))
		}
	}
	return items
}

// SelectEntries gives an Item for each bin entry that a request names, and lets plan fill in those that may change.
func (s *Scene) SelectEntries(request Request, plan func(*Item, *bin.Entry)) ([]*Item, error) {
	entries, err := s.Bin()
	if err != nil {
		return nil, err
	}
	var items []*Item
	taken := map[*bin.Entry]*Item{}
	for _, id := range request.IDs {
		item := &Item{ID: id, Action: request.Action, Status: Planned}
		items = append(items, item)
		entry, err := bin.Find(entries, id)
		if item.Refuse(err) {
			continue
		}
		item.Title, item.entryOf, item.Steps.Entry = entry.Title, entry.ID, filepath.Base(entry.Dir)
		if item.Within = taken[entry]; item.Within == nil && !item.Refuse(s.GuardSettled(item.Steps.Entry)) {
			taken[entry], item.Bytes = item, entry.Usage().Bytes
			plan(item, entry)
		}
	}
	return items, nil
}

// OnlyNamed is for the actions that find their own items. A queued request names those that are still to be done.
func OnlyNamed(items []*Item, request Request) []*Item {
	if len(request.IDs) == 0 {
		return items
	}
	var named []*Item
	for _, item := range items {
		if slices.Contains(request.IDs, item.ID) {
			named = append(named, item)
		} else {
			item.Skip(wording.New("changed-since-preview"))
		}
	}
	for _, id := range request.IDs {
		if !slices.ContainsFunc(named, func(item *Item) bool { return item.ID == id }) {
			named = append(named, (&Item{ID: id, Action: request.Action}).Skip(wording.New("not-found", "id", id)))
		}
	}
	return named
}

// ManifestOf starts the manifest of an entry about a conversation.
func (s *Scene) ManifestOf(kind bin.Kind, c *catalog.Conversation) *bin.Manifest {
	manifest := &bin.Manifest{Kind: kind, ID: c.ID, Title: c.Title, Cwd: c.Header.Cwd, DeletedAt: s.Now.UnixMilli()}
	if c.Workspace != nil {
		manifest.Workspace = c.Workspace.Title
	}
	return manifest
}

// HoldsOfKin takes in a conversation, its subagents and those that started it, which all work on the same files.
func (s *Scene) HoldsOfKin(c *catalog.Conversation) (all []Hold) {
	for _, kin := range kinOf(c) {
		all = append(all, Hold{ID: kin.ID, Dir: s.Relative(kin.Dir), Format: kin.Format()})
	}
	return all
}

// MemberOf records what the registry says of a conversation.
func (s *Scene) MemberOf(c *catalog.Conversation) bin.Member {
	return bin.Member{ID: c.ID, Archived: c.Archived, Pinned: c.Pinned, Place: s.Registry.PlacementOf(c.ID)}
}
