package change

import (
	"context"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/store/bin"
)

// State is what a plan is made from.
type State struct {
	*catalog.View
	Now time.Time
	// Unattended says that the request comes from the queue, so that nobody can be asked.
	Unattended bool
	// Unfinished names what the changes in the journal are about.
	Unfinished map[string]bool
	// Bin lists Keeper's bin.
	Bin func() ([]*bin.Entry, error)
	// Queue reads the queue.
	Queue func() (*StoredQueue, error)
}

// CurrentState is for reading, which goes on when the journal cannot be read.
func (e *Engine) CurrentState(ctx context.Context) (*State, error) {
	return e.forReading(e.Catalog.View(ctx))
}

// FreshState is CurrentState after a look at every file, whatever the watcher saw.
func (e *Engine) FreshState(ctx context.Context) (*State, error) {
	return e.forReading(e.Catalog.Fresh(ctx))
}

func (e *Engine) forReading(view *catalog.View, err error) (*State, error) {
	if err != nil {
		return nil, err
	}
	current, _ := e.stateOf(view)
	return current, nil
}

// stateOf adds to a View what else a plan or a check needs. With an error, the State knows nothing of the journal.
func (e *Engine) stateOf(view *catalog.View) (*State, error) {
	unfinished, err := e.Unfinished()
	return &State{View: view, Now: time.Now(), Unfinished: unfinished, Bin: sync.OnceValues(e.Catalog.Bin), Queue: sync.OnceValues(e.StoredQueue)}, err
}

// Select gives an Item for each conversation that a request names or, if it names none, each that selects takes.
// With a nil selects, it takes only what is named.
func (s *State) Select(action string, ids []string, selects func(*catalog.Conversation) bool) []*Item {
	var items []*Item
	for _, id := range ids {
		if c := s.Find(id); c != nil {
			items = append(items, NewItem(action, c))
		} else {
			missing := &Item{ID: id, Action: action}
			items = append(items, missing.Skip(errNotFound.New("id", id)))
		}
	}
	if len(ids) > 0 || selects == nil {
		return items
	}
	for _, c := range s.Conversations {
		if selects(c) {
			items = append(items, NewItem(action, c))
		}
	}
	return items
}

// SelectEntries gives an Item for each bin entry that a request names, and lets plan fill in those that may change.
func (s *State) SelectEntries(action string, ids []string, plan func(*Item, *bin.Entry)) ([]*Item, error) {
	entries, err := s.Bin()
	if err != nil {
		return nil, err
	}
	var items []*Item
	taken := map[*bin.Entry]*Item{}
	for _, id := range ids {
		item := &Item{ID: id, Action: action, Status: Planned}
		items = append(items, item)
		entry, err := bin.Find(entries, id)
		if item.Refuse(err) {
			continue
		}
		item.Title, item.entryOf, item.Entry = entry.Title, entry.ID, filepath.Base(entry.Dir)
		item.BinEntry = &BinEntry{Kind: string(entry.Kind), ID: entry.ID}
		if item.Within = taken[entry]; item.Within == nil && !item.Refuse(s.GuardFinished(item.Entry)) {
			taken[entry], item.Bytes = item, entry.Usage().Bytes
			plan(item, entry)
		}
	}
	return items, nil
}

// OnlyNamed is for the actions that find their own items. A queued request names those that are still to be done.
func OnlyNamed(items []*Item, action string, ids []string) []*Item {
	if len(ids) == 0 {
		return items
	}
	var named []*Item
	for _, item := range items {
		if slices.Contains(ids, item.ID) {
			named = append(named, item)
		} else {
			item.Skip(errStale.New())
		}
	}
	for _, id := range ids {
		if !slices.ContainsFunc(named, func(item *Item) bool { return item.ID == id }) {
			named = append(named, (&Item{ID: id, Action: action}).Skip(errNotFound.New("id", id)))
		}
	}
	return named
}

// ManifestOf starts the manifest of an entry about a conversation.
func (s *State) ManifestOf(kind bin.Kind, c *catalog.Conversation) *bin.Manifest {
	manifest := &bin.Manifest{Kind: kind, ID: c.ID, Title: c.Title, Cwd: c.Header.Cwd, DeletedAt: s.Now.UnixMilli()}
	if c.Workspace != nil {
		manifest.Workspace = c.Workspace.Title
	}
	return manifest
}

// HoldsOfKin takes in a conversation, its subagents and those that started it, which all work on the same files.
func (s *State) HoldsOfKin(c *catalog.Conversation) (all []Hold) {
	for _, kin := range kinOf(c) {
		all = append(all, Hold{ID: kin.ID, Dir: s.Relative(kin.Dir), Format: kin.Format()})
	}
	return all
}

// MemberOf records what the registry says of a conversation.
func (s *State) MemberOf(c *catalog.Conversation) bin.Member {
	return bin.Member{ID: c.ID, Archived: c.Archived, Pinned: c.Pinned, Place: s.Registry.PlacementOf(c.ID), Labels: c.Labels}
}

// Refresh looks at every file again, whatever the watcher saw.
func (e *Engine) Refresh(ctx context.Context) error {
	_, err := e.Catalog.Fresh(ctx)
	return err
}
