// Package jsonx shapes the values that users see: a missing value is null, and an empty list is [].
package jsonx

import (
	"cmp"
	"slices"

	"dsh-keeper/backend/internal/wording"
)

// Reasons gives one Reason for each different error, and for each that is joined into one.
func Reasons(errs ...error) []*wording.Reason {
	all := []*wording.Reason{}
	for _, err := range errs {
		if joined, ok := err.(interface{ Unwrap() []error }); ok {
			all = append(all, Reasons(joined.Unwrap()...)...)
		} else if err != nil {
			all = append(all, wording.Of(err))
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(all, func(why *wording.Reason) bool {
		repeated := seen[why.Error()]
		seen[why.Error()] = true
		return repeated
	})
}

// OrNull turns a zero value into JSON's null.
func OrNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// List never gives nil, so that an empty list is [] in JSON.
func List[From, To any](all []From, convert func(From) To) []To {
	converted := make([]To, len(all))
	for i, one := range all {
		converted[i] = convert(one)
	}
	return converted
}

// OrZero reverses OrNull.
func OrZero[T any](value *T) T { return *cmp.Or(value, new(T)) }
