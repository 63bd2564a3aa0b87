package remove

import (
	"context"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/wording"
)

// SnapshotsRequest removes conversations' snapshots.
type SnapshotsRequest struct {
	change.Selection
	// IdleMs admits only what is idle for longer. With no IDs it selects all of that.
	IdleMs int64 `json:"idleMs,omitempty"`
	// Archived admits only archived conversations and their subagents.
	Archived bool `json:"archived,omitempty"`
	change.Destination
}

// Action implements change.Request.
func (SnapshotsRequest) Action() string { return change.CleanSnapshots }

// CleanSnapshots declares the action.
var CleanSnapshots = change.Action{
	Request: &SnapshotsRequest{}, Plan: change.Typed(snapshots),
	Traits: change.Traits{Concerns: change.Concerns{Input: true, Marks: []change.Mark{change.MarkFavorite}}},
}

// snapshots takes the named conversations' snapshot folders, or else those of all idle ones that no star protects.
func snapshots(ctx context.Context, current *change.State, request SnapshotsRequest) ([]*change.Item, error) {
	items := current.Select(request.Action(), request.IDs, func(c *catalog.Conversation) bool {
		return request.IdleMs > 0 && c.HasSnapshots && !c.IsProtected() && current.GuardIdle(ctx, c, request.IdleMs) == nil
	})
	for _, item := range items {
		c := item.Conversation
		if c != nil && request.Archived && c.Kin(func(kin *catalog.Conversation) bool { return kin.Archived }) == nil {
			item.Skip(wording.New("delete-not-archived"))
		}
		if c != nil && !item.Refuse(current.GuardIdle(ctx, c, request.IdleMs)) {
			PlanSnapshots(current, item, request.Where())
		}
	}
	return items, nil
}

// SnapshotsAfterArchive plans recycling one conversation's snapshots. To wait for an Undo, they stop in Keeper's bin.
func SnapshotsAfterArchive(current *change.State, c *catalog.Conversation, waitForUndo bool) *change.Item {
	item := change.NewItem(change.CleanSnapshots, c)
	if PlanSnapshots(current, item, change.ToRecycle); waitForUndo && item.Status == change.Planned {
		item.Set(change.Dispose(change.ToBin))
		change.StepOf[*change.Pack](item).WaitUntil = current.Now.Add(change.UndoWindow).UnixMilli()
	}
	return item
}

// PlanSnapshots makes an item take its conversation's snapshots, unless a guard refuses.
func PlanSnapshots(current *change.State, item *change.Item, to string) {
	c := item.Conversation
	if !c.HasSnapshots {
		item.Satisfy(wording.New("no-snapshots"))
	}
	if item.Refuse(current.GuardSnapshots(c), current.GuardPath(c.Snapshots())) {
		return
	}
	pack := current.ManifestOf(bin.Snapshots, c)
	pack.Parts = []bin.Part{{Origin: current.Relative(c.Snapshots()), ID: c.ID}}
	item.Set((*change.Pack)(pack), change.Dispose(to))
	item.AnyState, item.Bytes = true, fsx.Measure(c.Snapshots()).Bytes
	item.Holds = []change.Hold{{ID: c.ID, Dir: current.Relative(c.Dir), Format: c.Format()}}
}

// AfterArchiveInDSH takes the snapshots of a conversation that DSH has just archived, and its subagents', if the settings ask for that.
func AfterArchiveInDSH(ctx context.Context, engine *change.Engine, id string) []change.Result {
	if settings, _ := state.ReadSettings(engine.Layout()); !settings.DSHArchiveRecyclesSnapshots {
		return nil
	}
	view, err := engine.Catalog.Fresh(ctx)
	if err != nil || view.Find(id) == nil {
		return nil
	}
	request := &SnapshotsRequest{Selection: change.Selection{IDs: []string{}}, Archived: true}
	for _, member := range view.Find(id).Family() {
		if member.HasSnapshots && !member.IsProtected() {
			request.IDs = append(request.IDs, member.ID)
		}
	}
	plan, _ := engine.Apply(ctx, request, nil)
	return plan.Items
}
