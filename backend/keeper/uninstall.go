package keeper

import (
	"context"
	"errors"
	"slices"
	"time"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/capability/connection"
	"dsh-keeper/backend/internal/capability/restore"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

// ActionRemove is the action of the items that an uninstall takes away.
const ActionRemove = "remove"

// Registration is something that Keeper has entered with the system, outside any home.
type Registration struct {
	ID string
	// Find gives the files or registry keys that hold it now.
	Find   func() ([]string, error)
	Remove func() error
}

// Uninstall takes Keeper out of DSH and out of the system. It leaves conversations, snapshots, settings and the bin.
type Uninstall struct {
	Homes         []*Service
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
	Problems []*Reason `json:"problems"`
}

// Preview writes nothing.
func (u Uninstall) Preview(ctx context.Context) Removal { return u.run(ctx, false, nil) }

// Apply goes on after a failure, so that an uninstaller takes away all that it can. Cancelling ctx skips the rest.
func (u Uninstall) Apply(ctx context.Context, progress Progress) Removal {
	removal := u.run(ctx, true, progress)
	// The restores that were made have logged themselves.
	logChange("uninstall", slices.DeleteFunc(slices.Clone(removal.Items), func(item change.Result) bool {
		return item.Action == change.Restore && item.Status == change.Done
	}), nil)
	return removal
}

func (u Uninstall) run(ctx context.Context, apply bool, progress Progress) Removal {
	removal := Removal{Items: []change.Result{}, Homes: []LeftInAHome{}}
	for _, s := range u.Homes {
		// A running DSH takes the restores only while it has the bridge.
		if u.RestoreBin {
			removal.Items = append(removal.Items, s.restoreBin(ctx, apply, progress)...)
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
	item.Action = ActionRemove
	for _, place := range places {
		item.Files = append(item.Files, &change.File{Path: place, Status: item.Status})
	}
	return item.Result()
}

// Restorable gives the entries of Keeper's bin that an Uninstall restores. It leaves out what a repair or a rewind
// replaced, since restoring that would undo them, and what has no place in DSH to go back to, since no retry would help.
func (s *Service) Restorable(ctx context.Context) ([]string, error) {
	request, _, err := s.planBinRestore(ctx)
	return request.IDs, err
}

func (s *Service) planBinRestore(ctx context.Context) (*restore.Request, change.Plan, error) {
	request := &restore.Request{Selection: change.Selection{IDs: []string{}}}
	entries, err := s.Bin(ctx)
	for _, entry := range entries {
		if kind := bin.Kind(entry.Kind); kind != bin.Repair && kind != bin.Rollback {
			request.IDs = append(request.IDs, entry.Entry)
		}
	}
	if len(request.IDs) == 0 {
		return request, change.Plan{}, err
	}
	plan, err := s.Preview(ctx, request)
	placeless := map[string]bool{}
	for _, item := range plan.Items {
		placeless[item.ID] = errors.Is(item.Why, restore.ErrPresent) || errors.Is(item.Why, restore.ErrNoConversation)
	}
	request.IDs = slices.DeleteFunc(request.IDs, func(id string) bool { return placeless[id] })
	plan.Items = slices.DeleteFunc(plan.Items, func(item change.Result) bool { return placeless[item.ID] })
	return request, plan, err
}

func (s *Service) restoreBin(ctx context.Context, apply bool, progress Progress) []change.Result {
	request, plan, err := s.planBinRestore(ctx)
	switch {
	case err != nil:
	case plan.WillQueue:
		// No Keeper may be left to run the queue.
		for i := range plan.Items {
			if item := &plan.Items[i]; item.Status == change.Planned {
				item.Status, item.Why = change.Skipped, wording.New("uninstall-dsh-running")
				item.Reason, item.Files = item.Why.Sentence(), []change.File{}
			}
		}
	case apply:
		plan, err = s.Apply(ctx, request, progress)
	}
	if err != nil {
		return append(plan.Items, (&change.Item{ID: "bin", Action: change.Restore, Status: change.Failed, Why: wording.Of(err)}).Result())
	}
	return plan.Items
}

// removeBridge gives no item, and creates nothing, in a home that has nothing of the bridge.
func (s *Service) removeBridge(ctx context.Context, apply bool) []change.Result {
	places := bridge.Remains(s.home)
	if len(places) == 0 {
		return nil
	}
	item := &change.Item{ID: connection.ItemID, Status: change.Planned}
	if _, err := bridge.Inspect(s.home); !item.Refuse(ctx.Err(), err) && apply {
		item.Conclude(s.Locked(ctx, func() error {
			if err := bridge.Remove(s.home); err != nil {
				return err
			}
			if !s.awaitUnload(ctx) {
				item.Why = wording.New("uninstall-still-loaded")
			}
			return bridge.RemoveState(s.home)
		}))
	}
	result := removed(item, places)
	if patch := &result.Files[0]; patch.Path == s.home.Join(layout.PatchName) {
		patch.Why = wording.New("uninstall-only-block")
		patch.Reason = patch.Why.Sentence()
	}
	return []change.Result{result}
}

// awaitUnload says whether every running DSH has let go of the bridge.
func (s *Service) awaitUnload(ctx context.Context) bool {
	deadline := time.Now().Add(s.timing.answer)
	for len(bridge.Find(ctx, s.home)) > 0 {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(connection.AnswerPoll)
	}
	return true
}

func (s *Service) leftBehind(ctx context.Context) LeftInAHome {
	entries, binErr := s.Bin(ctx)
	// What keeps them from being restored is said when that is tried.
	restorable, _ := s.Restorable(ctx)
	queue, queueErr := s.Queue()
	return LeftInAHome{
		Home: s.Home(), Bin: s.home.Keeper("bin"), BinEntries: len(entries), Restorable: len(restorable),
		Queued: len(queue.Items) + queue.Interrupted, Problems: reasons(binErr, queueErr),
	}
}

// OpenExisting opens each different home among these folders, where an empty one stands for DSH's own.
// It also says why the others could not be opened.
func OpenExisting(folders ...string) (homes []*Service, passedOver []*Reason) {
	for _, folder := range folders {
		service, err := Open(folder)
		if err != nil {
			passedOver = append(passedOver, wording.Of(err))
		} else if !slices.ContainsFunc(homes, func(open *Service) bool { return open.IsAt(service.Home()) }) {
			homes = append(homes, service)
		}
	}
	return homes, passedOver
}
