// Package connection notices what a DSH update has taken away: the bridge, a capability, or a log format that Keeper knows.
package connection

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"time"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/system/host"
	"dsh-keeper/backend/internal/wording"
)

// The warnings that the bridge does not answer, and that DSH writes a format which Keeper does not know.
const (
	ErrSilent      wording.Kind = "warning-silent"
	ErrNewerFormat wording.Kind = "warning-format"
)

// Monitor turns what it sees of DSH into warnings.
type Monitor struct {
	// Grace is how long a fault must last. A DSH that is starting or quitting has no bridge, or half of one.
	Grace time.Duration

	installation bridge.State
	renewed      bool
	suspected    map[string]time.Time
	unsaved      *state.Warnings
}

// Note takes in how the plugin is installed, and replaces one that is another build's or damaged.
// It tries that once, so that two Keepers cannot take turns.
func (m *Monitor) Note(ctx context.Context, s *Service, installation bridge.State) {
	if m.installation = installation; m.renewed || installation != bridge.Outdated && installation != bridge.Broken {
		return
	}
	m.renewed = true
	// A failure leaves the state as it is, which the overview shows.
	_ = s.Locked(ctx, func() error {
		if installed, err := bridge.Inspect(s.Layout()); err != nil || installed == bridge.Absent {
			return err
		}
		return bridge.Install(s.Layout())
	})
}

// Suspects says whether a fault is waiting out its Grace, so that Assess should be called again.
func (m *Monitor) Suspects() bool { return len(m.suspected) > 0 }

// Assess gives the record as it should now be, and the warnings that are new in it.
func (m *Monitor) Assess(record state.Warnings, view *catalog.View, installed bool, now time.Time) (next state.Warnings, fresh []*wording.Reason) {
	faults := newerFormat(view)
	if installed {
		next.Capabilities = slices.Clone(record.Capabilities)
		faults = append(faults, bridgeFaults(&next, record, view.Host)...)
	}
	suspected := map[string]time.Time{}
	for _, fault := range faults {
		key := fault.Error()
		if at := slices.IndexFunc(record.Warnings, func(w state.Warning) bool { return w.Why.Error() == key }); at >= 0 {
			next.Warnings = append(next.Warnings, record.Warnings[at])
			continue
		}
		if since := cmp.Or(m.suspected[key], now); now.Sub(since) < m.Grace {
			suspected[key] = since
		} else {
			next.Warnings, fresh = append(next.Warnings, state.Warning{Why: *fault}), append(fresh, fault)
		}
	}
	m.suspected = suspected
	return next, fresh
}

func newerFormat(view *catalog.View) []*wording.Reason {
	newest := 0
	for _, c := range view.Conversations {
		newest = max(newest, c.Format())
	}
	if newest <= sessionlog.NewestFormat {
		return nil
	}
	return []*wording.Reason{ErrNewerFormat.New("version", strconv.Itoa(newest))}
}

// bridgeFaults also adds to next the capabilities that it sees. While no DSH shows otherwise, the recorded faults hold.
func bridgeFaults(next *state.Warnings, record state.Warnings, status host.Status) (faults []*wording.Reason) {
	at := slices.IndexFunc(status.Hosts, func(process host.Process) bool { return !process.Scripted && process.HomeKnown })
	if at < 0 {
		for _, warning := range record.Warnings {
			if !errors.Is(&warning.Why, ErrNewerFormat) {
				faults = append(faults, &warning.Why)
			}
		}
		return faults
	}
	at = slices.IndexFunc(status.Answering, func(client *bridge.Client) bool { return client.PID == status.Hosts[at].PID && client.Current })
	if at < 0 {
		return []*wording.Reason{ErrSilent.New()}
	}
	for _, capability := range bridge.Capabilities {
		switch has, had := status.Answering[at].Can[capability], slices.Contains(next.Capabilities, string(capability)); {
		case has && !had:
			next.Capabilities = append(next.Capabilities, string(capability))
		case had && !has:
			faults = append(faults, wording.New("warning-lost").Because(capability.Missing()))
		}
	}
	return faults
}

// Warnings gives those that were not dismissed.
func (s *Service) Warnings() ([]*wording.Reason, error) {
	record, err := state.ReadWarnings(s.Layout())
	shown := slices.DeleteFunc(record.Warnings, func(warning state.Warning) bool { return warning.Dismissed })
	return jsonx.List(shown, func(warning state.Warning) *wording.Reason { return &warning.Why }), err
}

// DismissWarnings hides the present warnings. One that ends and comes again shows again.
func (s *Service) DismissWarnings(ctx context.Context) error {
	return s.Locked(ctx, func() error {
		record, err := state.ReadWarnings(s.Layout())
		if err != nil {
			return err
		}
		for i := range record.Warnings {
			record.Warnings[i].Dismissed = true
		}
		return state.WriteWarnings(s.Layout(), record)
	})
}

// Record stores what a DSH update has stopped, and gives what is new of that.
func (m *Monitor) Record(ctx context.Context, s *Service) []*wording.Reason {
	record, err := state.ReadWarnings(s.Layout())
	if m.unsaved != nil {
		record = *m.unsaved
	} else if err != nil {
		return nil
	}
	next, fresh := m.Assess(record, s.Catalog.Last(), m.installation != bridge.Absent, time.Now())
	if reflect.DeepEqual(next, record) {
		return nil
	}
	// In a home that cannot be written, the record lives here, or every look would warn anew.
	if m.unsaved = &next; s.Locked(ctx, func() error { return state.WriteWarnings(s.Layout(), next) }) == nil {
		m.unsaved = nil
	}
	return fresh
}
