// Package uninstall takes Keeper out of DSH and out of the system.
package uninstall

import (
	"context"
	"slices"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/system/logbook"
	"dsh-keeper/backend/internal/wording"
)

// Home is an open home, with what an uninstall needs of other capabilities.
type Home struct {
	*change.Engine
	RestoreBin  func(ctx context.Context, apply bool, progress change.Progress) []change.Result
	Restorable  func(context.Context) ([]string, error)
	AwaitUnload func(context.Context) bool
}

// Registration is something that Keeper has entered with the system, outside any home.
type Registration struct {
	ID string
	// Find gives the files or registry keys that hold it now.
	Find   func() ([]string, error)
	Remove func() error
}

// Uninstall takes Keeper out of DSH and out of the system. It leaves conversations, snapshots, settings and the bin.
type Uninstall struct {
	Homes         []*Home
	Registrations []Registration
	// RestoreBin first puts back what was deleted into Keeper's bin.
	RestoreBin bool
}

// Removal is the preview or the result of an Uninstall.
type Removal struct {
	// Items are the restores, and then what is removed: bridge (once for each home), login and notifications.
	Items []change.Result `json:"items"`
	Homes []LeftInAHome   `json:"homes"`
}

// LeftInAHome is what only Keeper can bring back or finish: as it is now in a preview, and as it stays in a result.
type LeftInAHome struct {
	Home       string `json:"home"`
	Bin        string `json:"bin"`
	BinEntries int    `json:"binEntries"`
	// Restorable counts those of the entries that RestoreBin takes.
	Restorable int `json:"restorable"`
	// Queued includes the items of an interrupted change.
	Queued int `json:"queued"`
	// Problems name what could not be counted.
	Problems []*wording.Reason `json:"problems"`
}

// Preview writes nothing.
func (u Uninstall) Preview(ctx context.Context) Removal { return u.run(ctx, false, nil) }

// Apply goes on after a failure, so that an uninstaller takes away all that it can. Cancelling ctx skips the rest.
func (u Uninstall) Apply(ctx context.Context, progress change.Progress) Removal {
	removal := u.run(ctx, true, progress)
	// The restores that were made have logged themselves.
	change.Log(logbook.Log(), "uninstall", slices.DeleteFunc(slices.Clone(removal.Items), func(item change.Result) bool {
		return item.Action == change.Restore && item.Status == change.Done
	}), nil)
	return removal
}

func (u Uninstall) run(ctx context.Context, apply bool, progress change.Progress) Removal {
	removal := Removal{Items: []change.Result{}, Homes: []LeftInAHome{}}
	for _, s := range u.Homes {
		// A running DSH takes the restores only while it has the bridge.
		if u.RestoreBin {
			removal.Items = append(removal.Items, s.RestoreBin(ctx, apply, progress)...)
		}
		removal.Items = append(removal.Items, s.removeBridge(ctx, apply)...)
		removal.Homes = append(removal.Homes, s.leftBehind(ctx))
	}
	for _, registration := range u.Registrations {
		places, err := registration.Find()
		if err == nil && len(places) == 0 {
			continue
		}
		item := &change.Item{ID: registration.ID, Status: change.Planned}
		if !item.Refuse(ctx.Err(), err) && apply {
			item.Conclude(registration.Remove())
		}
		removal.Items = append(removal.Items, removed(item, places))
	}
	return removal
}

func removed(item *change.Item, places []string) change.Result {
	item.Action = change.Remove
	for _, place := range places {
		item.Files = append(item.Files, &change.File{Path: place, Status: item.Status})
	}
	return item.Result()
}

// removeBridge gives no item, and creates nothing, in a home that has nothing of the bridge.
func (s *Home) removeBridge(ctx context.Context, apply bool) []change.Result {
	places := bridge.InstalledPaths(s.Layout())
	if len(places) == 0 {
		return nil
	}
	item := &change.Item{ID: change.BridgeID, Status: change.Planned}
	if _, err := bridge.Inspect(s.Layout()); !item.Refuse(ctx.Err(), err) && apply {
		item.Conclude(s.Locked(ctx, func() error {
			if err := bridge.Remove(s.Layout()); err != nil {
				return err
			}
			if !s.AwaitUnload(ctx) {
				item.Why = wording.New("uninstall-still-loaded")
			}
			return bridge.RemoveState(s.Layout())
		}))
	}
	result := removed(item, places)
	if patch := &result.Files[0]; patch.Path == s.Layout().Join(layout.PatchName) {
		patch.Why = wording.New("uninstall-only-block")
		patch.Reason = patch.Why.Sentence()
	}
	return []change.Result{result}
}

func (s *Home) leftBehind(ctx context.Context) LeftInAHome {
	entries, binErr := s.Catalog.Bin()
	// What keeps them from being restored is said when that is tried.
	restorable, _ := s.Restorable(ctx)
	queue, queueErr := s.Queue()
	return LeftInAHome{
		Home: s.Layout().Dir, Bin: s.Layout().Keeper("bin"), BinEntries: len(entries), Restorable: len(restorable),
		Queued: len(queue.Items) + queue.Interrupted, Problems: jsonx.Reasons(binErr, queueErr),
	}
}
