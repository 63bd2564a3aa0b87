package keeper

import (
	"context"
	"reflect"
	"slices"
	"time"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/store/state"
)

func (s *Service) warnings() ([]*Reason, error) {
	record, err := state.ReadWarnings(s.home)
	shown := slices.DeleteFunc(record.Warnings, func(warning state.Warning) bool { return warning.Dismissed })
	return each(shown, func(warning state.Warning) *Reason { return &warning.Why }), err
}

// DismissWarnings hides the present warnings. One that ends and comes again shows again.
func (s *Service) DismissWarnings(ctx context.Context) error {
	return s.Locked(ctx, func() error {
		record, err := state.ReadWarnings(s.home)
		if err != nil {
			return err
		}
		for i := range record.Warnings {
			record.Warnings[i].Dismissed = true
		}
		return state.WriteWarnings(s.home, record)
	})
}

// warn records what a DSH update has stopped, and reports what is new of that.
func (s *server) warn(ctx context.Context) {
	record, err := state.ReadWarnings(s.home)
	if s.unsavedWarnings != nil {
		record = *s.unsavedWarnings
	} else if err != nil {
		return
	}
	next, fresh := s.monitor.Assess(record, s.catalog.Last(), s.installation != bridge.Absent, time.Now())
	if reflect.DeepEqual(next, record) {
		return
	}
	// In a home that cannot be written, the record lives here, or every look would warn anew.
	if s.unsavedWarnings = &next; s.Locked(ctx, func() error { return state.WriteWarnings(s.home, next) }) == nil {
		s.unsavedWarnings = nil
	}
	if len(fresh) > 0 {
		s.emit(Event{Kind: EventWarned, Warnings: fresh})
	}
}
