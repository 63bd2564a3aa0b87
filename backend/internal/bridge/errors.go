package bridge

import (
	"slices"

	"dsh-keeper/backend/internal/wording"
)

const (
	// ErrLogChanged says that the plugin refused a marker that was made for another state of the log.
	ErrLogChanged wording.Kind = "bridge-log-changed"
	// ErrInterrupted says that DSH did only a part of an operation.
	ErrInterrupted wording.Kind = "bridge-interrupted"
)

var namedActivities = []string{"turn", "subagent", "job", "schedule"}

// BusyError says that DSH is at work in a conversation. Nothing was changed.
type BusyError struct {
	ID string
	// Doing holds turn, subagent, job or schedule, or a kind that only a later DSH knows.
	Doing []string
}

func (b *BusyError) Error() string { return b.Unwrap().Error() }

// Unwrap gives a Reason with one further sentence for each activity.
func (b *BusyError) Unwrap() error {
	first := wording.New("bridge-busy", "id", b.ID)
	last := first
	for _, kind := range b.Doing {
		last.Cause = wording.New("bridge-busy-other", "kind", kind)
		if slices.Contains(namedActivities, kind) {
			last.Cause = wording.New("bridge-busy-" + kind)
		}
		last = last.Cause
	}
	return first
}

// UnavailableError says that the bridge cannot do this now, or that the outcome is unknown. Try again later.
type UnavailableError struct{ Why *wording.Reason }

func (u *UnavailableError) Error() string { return u.Why.Error() }

func (u *UnavailableError) Unwrap() error { return u.Why }

// failure is an error as the plugin sends it.
type failure struct {
	Kind   string            `json:"kind"`
	Code   string            `json:"code"`
	Values map[string]string `json:"values"`
	Doing  []string          `json:"doing"`
}

func (f *failure) asError() error {
	reason := &wording.Reason{Code: f.Code, Values: f.Values}
	switch f.Kind {
	case "busy":
		return &BusyError{ID: f.Values["id"], Doing: f.Doing}
	case "refused":
		return reason
	default:
		return &UnavailableError{reason}
	}
}
