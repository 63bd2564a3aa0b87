package alerts

import (
	"context"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/jsonx"
)

// Service knows what waits in one home, and can end a wait.
type Service struct {
	*change.Engine
	// Tracker is set while one runs.
	Tracker atomic.Pointer[Tracker]

	reading sync.Mutex
	// tails has, by folder, the logs of the running conversations that no bridge speaks for.
	tails map[string]*tail
}

// Waiting gives the waits that were announced, the oldest first. It is empty while no Tracker runs.
func (s *Service) Waiting() []Alert {
	if tracker := s.Tracker.Load(); tracker != nil {
		return append([]Alert{}, tracker.Waiting()...)
	}
	return []Alert{}
}

// Kinds gives the kind of wait of each conversation that waits, or whose subagent does. It needs no Tracker.
func (s *Service) Kinds(ctx context.Context, view *catalog.View) map[string]string {
	waits := s.inLogs(ctx, view)
	for _, client := range view.Host.Answering {
		for id, kind := range client.Waiting {
			waits = append(waits, bridge.Event{Session: id, Kind: kind})
		}
	}
	kinds := map[string]string{}
	for _, wait := range waits {
		if c := view.Find(wait.Session); c != nil {
			for _, kin := range append(c.Owners(), c) {
				// Of several kinds the same one always wins, and that is an approval if there is one.
				if known := kinds[kin.ID]; known == "" || wait.Kind < known {
					kinds[kin.ID] = wait.Kind
				}
			}
		}
	}
	return kinds
}

// Pending gives the waits of a conversation and its subagents, the oldest first. It needs no Tracker.
func (s *Service) Pending(ctx context.Context, id string) ([]Alert, error) {
	view, err := s.Catalog.View(ctx)
	if err != nil {
		return nil, err
	}
	waits := s.inLogs(ctx, view)
	for _, client := range view.Host.Answering {
		if _, resident := client.Resident[id]; resident && client.Can[bridge.CanStop] {
			own, err := client.Waits(ctx)
			if err != nil {
				return nil, err
			}
			waits = append(waits, own...)
		}
	}
	pending := []Alert{}
	for _, wait := range waits {
		c := find(view, wait.Session)
		if c.ID != id && !slices.ContainsFunc(c.Owners(), func(owner *catalog.Conversation) bool { return owner.ID == id }) {
			continue
		}
		alert := newReport(wait.Kind, waitKey(wait), wait, FromLog, time.Now()).Alert
		if alert.describe(wait); alert.Wait != nil {
			alert.Source = FromBridge
		}
		alert.Root, alert.Title = c.Root().ID, jsonx.OrNull(c.Root().Title)
		pending = append(pending, alert)
	}
	slices.SortFunc(pending, byAge)
	return pending, nil
}

// inLogs reads only what is new since its last call.
func (s *Service) inLogs(ctx context.Context, view *catalog.View) (waits []bridge.Event) {
	s.reading.Lock()
	defer s.reading.Unlock()
	known := s.tails
	s.tails = map[string]*tail{}
	for _, c := range view.Conversations {
		if !c.Running || len(c.Doing) > 0 {
			continue
		}
		log := known[c.Dir]
		if log == nil {
			log = &tail{}
		}
		if s.tails[c.Dir] = log; log.stamp != c.Stamp || log.path != c.Log {
			log.read(ctx, c.Log, c.Stamp, math.MaxInt64)
		}
		if ctx.Err() != nil {
			delete(s.tails, c.Dir)
		}
		for _, wait := range log.open {
			waits = append(waits, wait.Event)
		}
	}
	return waits
}
