package keeper

import (
	"context"
	"time"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/system/host"
)

// Hurry shortens Serve's pauses, so that a test need not sit through them.
func (s *Service) Hurry() {
	const tick = 10 * time.Millisecond
	s.timing = timing{
		pace: catalog.Pace{Burst: tick, LookForHost: 3 * tick}, firstCheck: tick, recheck: tick, hostGone: 5 * tick, retry: 10 * tick,
		answer: time.Minute, grace: time.Hour, reindex: tick,
	}
	s.Bridge.Timeout = s.timing.answer
}

// SetTimeouts sets how long DSH may take to load the bridge, and how long a fault lasts before a warning.
func (s *Service) SetTimeouts(answer, grace time.Duration) {
	s.timing.answer, s.timing.grace, s.Bridge.Timeout = answer, grace, answer
}

// AssumeDSH has the service take it that DSH runs unbridged, or is stopped, without reading the process list.
func (s *Service) AssumeDSH(running bool) {
	detector := host.NewDetector(s.Home())
	detector.FindBridges = func(context.Context) []*bridge.Client { return nil }
	detector.FindHosts = func(context.Context) ([]host.Process, error) {
		if running {
			return []host.Process{{PID: 1, HomeKnown: true}}, nil
		}
		return nil, nil
	}
	s.assemble(s.Layout(), s.User, detector)
}

// PlannedActions lists the actions that have a planner.
func (s *Service) PlannedActions() (names []string) {
	for _, action := range s.actions() {
		if action.Plan != nil {
			names = append(names, action.Request.Action())
		}
	}
	return names
}
