package rollback

import (
	"slices"

	"dsh-keeper/backend/internal/dsh/filecalls"
)

// inferStates works out, from the first step to the last, what the file held before and after each.
func (h *history) inferStates() {
	// To save memory only the latest result is kept, and earlier ones are recomputed on demand.
	var latest struct {
		step *step
		data string
	}
	for i, s := range h.steps {
		if s.before = h.before(i); s.dependsOnFinalNewline(s.before) {
			s.before = state{sum: s.before.sum}
		}
		s.after = s.result(s.before)
		if s.edit != nil && s.after.load != nil {
			latest.step, latest.data = s, s.after.load()
			s.after.load = func() string {
				if latest.step == s {
					return latest.data
				}
				data, _ := s.redo(s.before)
				return data
			}
		}
		if r := s.record; r != nil && !r.Failed && (r.After.Absent || r.After.Sum != "") {
			s.after = verified(s.after, state{absent: r.After.Absent, sum: r.After.Sum})
		}
	}
}

func (h *history) before(i int) state {
	s := h.steps[i]
	logged := s.loggedBefore()
	saved := s.savedBefore(logged)
	if saved.load != nil && s.record.CallID == "" && !s.Reread && i > 0 && s.leadsTo(h.steps[i-1].after, saved) {
		saved = state{}
	}
	if saved.restorable() {
		return saved
	}
	if logged.absent && saved.sum == "" {
		return logged
	}
	if logged.load != nil {
		logged = h.withEarlierBytes(i, logged)
	} else if !s.Reread && i > 0 && h.steps[i-1].by == s.by {
		logged = s.carriedOver(h.steps[i-1].after)
	}
	if saved.sum != "" {
		return verified(logged, saved)
	}
	return logged
}

// loggedBefore is what the step's own events say of the file before it.
func (s *step) loggedBefore() state {
	switch {
	case s.MovedFrom != "":
		return state{absent: true, doubt: doubtMoved}
	case s.Kind == filecalls.Created:
		return state{absent: true}
	case s.Content != nil && len(s.Hunks) > 0:
		if text, found := recorded(s.Hunks).backwards().swap(plain(*s.Content)); found {
			return textState(styledLike(*s.Content, text))
		}
	}
	if text, whole := recorded(s.Hunks).whole(); whole {
		return textState(text)
	}
	if s.Shown != nil {
		if shown := textState(*s.Shown); s.mayStartFrom(shown) {
			return shown
		}
	}
	return state{}
}

// savedBefore gives the state from the step's snapshot, unless that is unreliable.
func (s *step) savedBefore(logged state) state {
	r := s.record
	switch {
	case r == nil, r.Before.Absent && s.Kind != filecalls.Created:
		return state{}
	case r.Before.Absent:
		return state{absent: true}
	}
	data, whole := r.Bytes()
	if !whole && r.CallID == "" {
		return state{}
	}
	if !whole {
		return state{sum: r.Before.Sum}
	}
	saved := bytesState(string(data))
	if r.CallID == "" && !s.wasCopiedInTime(saved, logged) {
		return state{}
	}
	saved.load = func() string {
		data, _ := r.Bytes()
		return string(data)
	}
	return saved
}

// wasCopiedInTime checks a snapshot by the forge plugin, whose copy races the tool and may show its result.
func (s *step) wasCopiedInTime(saved, logged state) bool {
	switch {
	case !s.mayStartFrom(saved), s.Content != nil && saved.sum == sumOf(*s.Content),
		s.dependsOnFinalNewline(textState(plain(saved.load()))):
		return false
	case compare(saved, logged) != unknown:
		return compare(saved, logged) == same
	}
	return s.edit == nil || len(s.Hunks) > 0 || !s.edit.shows(saved.load())
}

// leadsTo says that the step turns one state into another, which is then no snapshot of its start.
func (s *step) leadsTo(from, to state) bool {
	return compare(from, to) == different && compare(s.result(from), to) == same
}

func (s *step) mayStartFrom(before state) bool {
	if s.edit == nil {
		return recorded(s.Hunks).fit(plain(before.load()))
	}
	_, applied := s.redo(before)
	return applied
}

// withEarlierBytes gives a text the bytes that the file had when it held that text before, if it had no others.
func (h *history) withEarlierBytes(i int, text state) state {
	var held []state
	for _, earlier := range slices.Backward(h.steps[:i]) {
		held = append(held, earlier.after, earlier.before)
	}
	held = slices.DeleteFunc(held, func(known state) bool { return compare(known, text) != same })
	if len(held) == 0 || !held[0].exact() || slices.ContainsFunc(held, func(known state) bool { return compare(known, held[0]) != same }) {
		return text
	}
	// An edit's bytes are checked later, when its result is compared with the file.
	held[0].guessed = h.steps[i].edit != nil
	return held[0]
}

// carriedOver takes the last result for what the step found, since DSH did not ask the model to read the file again.
func (s *step) carriedOver(last state) state {
	if last.load == nil || !s.mayStartFrom(last) {
		return state{}
	}
	if last.guessed = true; s.edit == nil {
		return last.doubted(doubtLineEndings)
	}
	return last
}
