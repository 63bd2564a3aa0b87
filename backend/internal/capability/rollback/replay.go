package rollback

import (
	"slices"
	"strings"

	"dsh-keeper/backend/internal/dsh/filecalls"
)

// result is what the step makes of a state.
func (s *step) result(before state) state {
	switch {
	case s.Kind == filecalls.Deleted:
		return state{absent: true}
	case s.Content != nil:
		return bytesState(*s.Content)
	}
	data, applied := s.redo(before)
	if !applied {
		return state{}
	}
	after := bytesState(data).doubted(before.doubt)
	if _, patched := s.edit.(patch); patched {
		after = after.doubted(doubtLineEndings)
	}
	after.guessed = before.guessed
	return after
}

func (s *step) redo(before state) (string, bool) {
	if s.edit == nil || before.load == nil {
		return "", false
	}
	if before.doubt == nil {
		return s.edit.apply(before.load())
	}
	for _, data := range savedForms(before.load()) {
		if after, applied := s.edit.apply(data); applied {
			return after, true
		}
	}
	return "", false
}

// dependsOnFinalNewline says that a text alone does not tell what an edit made of it, or tell the result from the start.
func (s *step) dependsOnFinalNewline(before state) bool {
	if s.edit == nil || before.load == nil || before.doubt == nil {
		return false
	}
	results := map[string]bool{}
	for _, text := range withEitherEnd(before.load()) {
		if after, applied := s.edit.apply(text); applied && textState(text).textSum == before.textSum {
			results[textState(after).textSum] = true
		}
	}
	return len(results) > 1 || results[before.textSum]
}

// reverse takes the step's change out of a later state, or gives the zero state.
func (s *step) reverse(later state) state {
	taken, doubt := s.edit, later.doubt
	if s.arrival != nil {
		moved := s.arrival.file
		later, taken, doubt = moved.back(slices.Index(moved.steps, s.arrival)+1).at, patchOf(&s.arrival.Change), doubtMoved
	}
	if taken == nil || later.load == nil {
		return state{}
	}
	data := later.load()
	old, found := taken.reverse(data)
	if !found {
		return state{}
	}
	earlier := bytesState(old).doubted(doubt)
	switch taken := taken.(type) {
	case patch:
		if taken.loose {
			earlier = earlier.doubted(doubtPatch)
		}
	case replacement:
		// A file of one line does not show how its lines once ended.
		if !strings.Contains(data, "\n") && strings.Contains(old, "\n") {
			earlier = earlier.doubted(doubtLineEndings)
		}
	}
	earlier.reversed = true
	return earlier
}
