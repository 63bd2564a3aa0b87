package keeper

import (
	"context"
	"sync"
	"time"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/capability/alerts"
	"dsh-keeper/backend/internal/capability/remove"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/store/state"
)

// Waiting gives the conversations that wait for the user, the oldest first. It is empty unless Serve runs.
func (s *Service) Waiting() []Alert {
	if tracker := s.tracker.Load(); tracker != nil {
		return each(tracker.Waiting(), alertOf)
	}
	return []Alert{}
}

func alertOf(alert alerts.Alert) Alert {
	return Alert{
		Kind: alert.Kind, ID: alert.ID, Title: orNull(alert.Title), At: alert.At, Key: alert.Key, Root: alert.Root,
		Workspace: orNull(alert.Workspace), Tool: orNull(alert.Tool), Message: orNull(alert.Message), Since: orNull(alert.Since),
		Repeat: alert.Repeat, Source: alert.Source,
	}
}

func alertOptions(settings state.Settings) alerts.Options {
	return alerts.Options{Repeat: time.Duration(settings.AlertRepeatMinutes) * time.Minute, Off: map[string]bool{
		AlertApproval: !settings.AlertApproval, AlertQuestion: !settings.AlertQuestion, AlertPlanReview: !settings.AlertPlanReview,
		AlertFinished: !settings.AlertFinished, AlertError: !settings.AlertError,
	}}
}

// followDSH starts the goroutines that hear DSH. They never wait for Serve's loop, which a long change can hold up.
func (s *server) followDSH(ctx context.Context, background *sync.WaitGroup) {
	tracker := alerts.New(s.catalog)
	tracker.Configure(alertOptions(s.Settings()))
	s.tracker.Store(tracker)

	ready := sync.OnceFunc(func() { s.emit(Event{Kind: EventReady}) })
	background.Go(func() {
		select {
		case <-tracker.Ready():
			ready()
		case <-ctx.Done():
		}
	})
	background.Go(func() {
		tracker.Run(ctx, func(alert alerts.Alert) {
			ready()
			s.emit(Event{Kind: EventAlert, Alert: alertOf(alert)})
		})
	})
	background.Go(func() {
		bridge.Follow(ctx, s.home, func(event bridge.Event) {
			tracker.Hear(event)
			switch event.Kind {
			case bridge.ArchivedInDSH:
				if s.Settings().DSHArchiveRecyclesSnapshots {
					background.Go(func() { s.recycleSnapshotsOf(ctx, event.Session) })
				}
			case bridge.Connected, bridge.Disconnected, bridge.Activity:
				select {
				case s.hostChanged <- struct{}{}:
				default:
				}
			}
		})
	})
}

// recycleSnapshotsOf takes the snapshots of a conversation that DSH has just archived, and its subagents'.
func (s *server) recycleSnapshotsOf(ctx context.Context, id string) {
	view, err := s.catalog.Fresh(ctx)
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
