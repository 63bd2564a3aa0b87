package keeper

import (
	"slices"
	"time"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/wording"
)

// Reason is a code with values, which the locale files turn into a sentence. It is also the service's error type.
type Reason = wording.Reason //nolint:errname // It also explains results that are no errors.

// Progress reports long work.
type Progress = change.Progress

// AsReason gives any error of the service as a code with values.
func AsReason(err error) *Reason { return wording.Of(err) }

// reasons gives one Reason for each different error, and for each that is joined into one.
func reasons(errs ...error) []*Reason {
	all := []*Reason{}
	for _, err := range errs {
		if joined, ok := err.(interface{ Unwrap() []error }); ok {
			all = append(all, reasons(joined.Unwrap()...)...)
		} else if err != nil {
			all = append(all, wording.Of(err))
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(all, func(why *Reason) bool {
		repeated := seen[why.Error()]
		seen[why.Error()] = true
		return repeated
	})
}

// orNull turns a zero value into JSON's null.
func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// each never gives nil, so that an empty list is [] in JSON.
func each[From, To any](all []From, convert func(From) To) []To {
	converted := make([]To, len(all))
	for i, one := range all {
		converted[i] = convert(one)
	}
	return converted
}

func milliseconds(count int64) time.Duration { return time.Duration(count) * time.Millisecond }
