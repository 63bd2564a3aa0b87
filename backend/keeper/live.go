package keeper

import (
	"context"
	"sync"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/capability/alerts"
	"dsh-keeper/backend/internal/capability/remove"
	"dsh-keeper/backend/internal/change"
)

// followDSH starts the goroutines that hear DSH. They never wait for Serve's loop, which a long change can hold up.
func (s *watcher) followDSH(ctx context.Context, background *sync.WaitGroup) {
	tracker := alerts.New(s.Catalog)
	tracker.Configure(alerts.OptionsOf(s.Settings.Get()))
	s.Alerts.Tracker.Store(tracker)

	background.Go(func() {
		tracker.Run(ctx, func() { s.emit(Event{Kind: EventReady}) }, func(alert alerts.Alert) { s.emit(Event{Kind: EventAlert, Alert: alert}) })
	})
	background.Go(func() {
		bridge.Follow(ctx, s.Layout(), func(event bridge.Event) {
			tracker.Hear(event)
			switch event.Kind {
			case bridge.ArchivedInDSH:
				if s.Settings.Get().DSHArchiveRecyclesSnapshots {
					background.Go(func() { s.recycleSnapshotsOf(ctx, event.Session) })
				}
			case bridge.Connected, bridge.Disconnected, bridge.Activity, bridge.Approval, bridge.Question, bridge.PlanReview, bridge.Resolved:
				s.hostChanged.Raise()
			}
		})
	})
}

// recycleSnapshotsOf takes the snapshots of a conversation that DSH has just archived, and its subagents'.
func (s *watcher) recycleSnapshotsOf(ctx context.Context, id string) {
	view, err := s.Catalog.Fresh(ctx)
	if err != nil || view.Find(id) == nil {
		return
	}
	request := &remove.SnapshotsRequest{Selection: change.Selection{IDs: []string{}}, Archived: true}
	for _, member := range view.Find(id).Family() {
		if member.HasSnapshots && !member.IsProtected() {
			request.IDs = append(request.IDs, member.ID)
		}
	}
	if plan, _ := s.Apply(ctx, request, nil); len(plan.Items) > 0 {
		s.emit(Event{Kind: EventSnapshotsRecycled, Items: plan.Items})
	}
}
