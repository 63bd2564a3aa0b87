package remove

import (
	"context"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

// Snapshots takes the named conversations' snapshot folders, or else those of all idle ones that no star protects.
func Snapshots(ctx context.Context, scene *change.Scene, request change.Request) ([]*change.Item, error) {
	items := scene.Select(request, func(c *catalog.Conversation) bool {
		return request.IdleMs > 0 && c.HasSnapshots && !c.IsProtected() && scene.GuardIdle(ctx, c, request) == nil
	})
	for _, item := range items {
		c := item.Conversation
		if c != nil && request.Archived && c.Kin(func(kin *catalog.Conversation) bool { return kin.Archived }) == nil {
			item.Skip(wording.New("delete-not-archived"))
		}
		if c != nil && !item.Refuse(scene.GuardIdle(ctx, c, request)) {
			PlanSnapshots(scene, item, request.To)
		}
	}
	return items, nil
}

// SnapshotsAfterArchive plans recycling one conversation's snapshots. To wait for an Undo, they stop in Keeper's bin.
func SnapshotsAfterArchive(scene *change.Scene, c *catalog.Conversation, waitForUndo bool) *change.Item {
	item := change.NewItem(change.CleanSnapshots, c)
	if PlanSnapshots(scene, item, change.ToRecycle); waitForUndo && item.Status == change.Planned {
		item.Steps.To, item.Steps.Pack.WaitUntil = change.ToBin, scene.Now.Add(change.UndoWindow).UnixMilli()
	}
	return item
}

// PlanSnapshots makes an item take its conversation's snapshots, unless a guard refuses.
func PlanSnapshots(scene *change.Scene, item *change.Item, to string) {
	c := item.Conversation
	if !c.HasSnapshots {
		item.Satisfy(wording.New("no-snapshots"))
	}
	if item.Refuse(scene.GuardFavorite(c), scene.GuardQuiet(c), scene.GuardPath(c.Snapshots())) {
		return
	}
	pack := scene.ManifestOf(bin.Snapshots, c)
	pack.Parts = []bin.Part{{Origin: scene.Relative(c.Snapshots()), ID: c.ID}}
	item.Steps, item.Bytes = change.Steps{AnyState: true, Pack: pack, To: to}, fsx.Measure(c.Snapshots()).Bytes
	item.Steps.Holds = []change.Hold{{ID: c.ID, Dir: scene.Relative(c.Dir), Format: c.Format()}}
}
