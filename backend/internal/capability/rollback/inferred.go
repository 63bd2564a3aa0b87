package rollback

import (
	"slices"

	"dsh-keeper/backend/internal/wording"
)

// inferredSides works out the file before and after each edit of which the log has only the changed lines. It starts from
// the file as it is now, takes out the edits that it shows, and makes again those that were rolled back.
func (h *history) inferredSides() map[*step][2]state {
	sides, undoneAt := map[*step][2]state{}, map[*step]state{}
	at := h.now.state
	for _, s := range slices.Backward(h.steps) {
		switch {
		case s.edit == nil || s.before.restorable():
			at = s.before
		case at.load == nil:
		case !s.edit.shows(at.load()):
			undoneAt[s] = at
		default:
			before := s.reverse(at)
			if before.load != nil {
				sides[s] = [2]state{before, at}
			}
			at = before
		}
	}
	// latest is the result of the step before, if that was made again.
	var latest state
	for _, s := range h.steps {
		before, isUndone := undoneAt[s]
		if latest.load != nil {
			before = latest
		}
		if latest = (state{}); isUndone {
			if latest = s.result(before); latest.load != nil {
				sides[s] = [2]state{before, latest}
			}
		}
	}
	return sides
}

// InferredReason is for an Edit or Version that is Inferred.
func InferredReason(isInferred bool) *wording.Reason {
	if isInferred {
		return wording.New("history-inferred")
	}
	return nil
}
