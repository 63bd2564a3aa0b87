// Package change makes every write to DSH's home: it has the guards, the journal and the queue.
//
// A capability declares an Action, whose Planner turns a Request into Items with Steps, whatever DSH's state. The Engine
// runs the steps through a Store, or queues the request until it has one.
package change

import (
	"context"
	"time"

	"dsh-keeper/backend/internal/wording"
)

// These actions are named here because several capabilities plan or refer to their items. The Engine knows none by name.
const (
	Archive        = "archive"
	Unarchive      = "unarchive"
	Delete         = "delete"
	CleanSnapshots = "clean-snapshots"
	Restore        = "restore"
)

// Action is all that the Engine knows of one kind of change. Most need only a Request, a Plan and Concerns.
type Action struct {
	// Request is an empty one of its type. It gives the action's name.
	Request Request
	Plan    Planner
	Traits
	// Undo gives the request that reverses these results, or nil.
	Undo func([]*Item) Request
	// Expired gives the request that clears away what was kept for the offers of an Undo that end by this time.
	Expired func(current *State, until time.Time) (Request, error)
	// Preview replaces Plan in an action that changes no conversation, and so needs no basis, journal or queue.
	Preview func() *Item
	// Apply wraps or replaces the usual way to apply a request, and logs the result itself.
	Apply func(ctx context.Context, engine *Engine, request Request, usual func() ([]*Item, error)) ([]*Item, error)
}

// Traits say how the Engine treats an action's items, also those that another action planned or the journal holds.
type Traits struct {
	Concerns Concerns
	// FindsItems says that an empty list of ids means all that it finds, as no list does.
	FindsItems bool
	// Deletes says that it takes conversations out of DSH, and KeepsLogs that it never moves a log.
	Deletes, KeepsLogs bool
	// TakesEntry says that it takes an existing entry out of Keeper's bin.
	TakesEntry bool
	// Restores keeps the entries of an interrupted change in Keeper's bin, because the user may be about to restore one.
	Restores bool
	// LastCounts has it take the place of the same action in the queue, whatever has been queued since.
	LastCounts bool
	// FreesSpace lets it run when the disk is too full to rewrite the journal.
	FreesSpace bool
	// RemovesEmptiedFolders removes the project folders that the conversation made and that its files leave empty.
	// CoversInherited includes those made in the turns that a fork inherited.
	RemovesEmptiedFolders, CoversInherited bool
	Overrules                              *Overruled
	// Needed is for what a Basis cannot cover. Just before their entry is sealed, it gives by id the reason why the parts
	// of an item must go back.
	Needed func(ctx context.Context, current *State, ids []string) map[string]error
}

// Overruled is a queued action that a later one cancels for the same id, and the notice that the user gets.
type Overruled struct {
	Action string
	Why    *wording.Reason
}

// Planner gives an Item for everything that a request names or selects. It writes nothing.
type Planner func(context.Context, *State, Request) ([]*Item, error)

// Typed makes a Planner of a function that takes its own type of request.
func Typed[R any](plan func(context.Context, *State, R) ([]*Item, error)) Planner {
	return func(ctx context.Context, current *State, request Request) ([]*Item, error) {
		return plan(ctx, current, *any(request).(*R))
	}
}
