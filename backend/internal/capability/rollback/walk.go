package rollback

import "slices"

// maxUndoneSteps bounds the search for steps that an earlier rollback took out, when no whole state shows it.
const maxUndoneSteps = 64

// verdict says whether anyone else changed the file. A higher one outweighs a lower.
type verdict int

const (
	untouched verdict = iota
	cannotTell
	changed
)

// walk goes from the file as it is now back through its steps. Between two steps, and after the last, the file must be
// as the earlier one left it, or as a rollback would have left it: as it was before some step.
type walk struct {
	*history
	// first is the earliest step that is taken back, and at is the file as far as the walk has come.
	first int
	at    state

	verdict verdict
	// suspicion is dropped if reversing edits leads to a known state, and otherwise becomes the verdict.
	suspicion verdict
	// assumed says that only times, not contents, suggest that the file is untouched.
	assumed bool
}

func (h *history) prepare() {
	if !h.ready {
		h.ready, h.now = true, readFromDisk(h.path)
		h.inferStates()
	}
}

// back gives the file as it was before the step with this index.
func (h *history) back(first int) *walk {
	h.prepare()
	w := &walk{history: h, first: first, at: h.now.state}
	for i := len(h.steps) - 1; i >= first; i-- {
		i = w.stepBack(i)
	}
	if w.at.reversed && w.lastHeld(first) >= 0 {
		w.suspicion = untouched
	}
	if w.confirmSuspicion(); w.verdict == changed {
		w.markChanged()
	}
	return w
}

// markChanged notes that someone else changed the file. Reversing edits leaves their change in it.
func (w *walk) markChanged() {
	w.verdict = changed
	if w.at.reversed && compare(w.at, w.steps[w.first].before) != same {
		w.at.doubt = doubtLater
	}
}

// stepBack takes back step i, or passes over several that are already undone. It gives the earliest that it dealt with.
func (w *walk) stepBack(i int) int {
	s := w.steps[i]
	comparison := compare(w.at, s.after)
	if comparison == same {
		w.suspicion = untouched
		w.undo(s, w.at.doubt == nil && s.after.sum != "")
		return i
	}
	if j := w.lastHeld(i); j >= 0 {
		w.suspicion = untouched
		w.skip(j, i)
		return j
	}
	if w.isAsRolledBack() {
		if j := w.undoneFrom(i); j >= 0 {
			w.assumed = true
			return j
		}
	}
	stillAsLeft := i == len(w.steps)-1 && w.now.writtenBy(s)
	switch {
	case comparison == different && !s.after.guessed:
		w.verdict = changed
	case stillAsLeft, comparison == unknown && w.suspicion == untouched && w.followsAtOnce(i):
		w.assumed = true
	case comparison == different:
		w.suspicion = changed
	default:
		w.suspicion = max(w.suspicion, cannotTell)
		if j := w.undoneFrom(i); j >= 0 {
			// With no lines around it to go by, an edit that someone reworded looks undone too.
			if w.at.reversed = true; slices.ContainsFunc(w.steps[j:i+1], func(s *step) bool { return len(s.Hunks) == 0 }) {
				w.at = w.at.doubted(doubtUndone)
			}
			return j
		}
		if s.edit != nil && w.at.restorable() && (w.at.absent || !s.edit.shows(w.at.load())) {
			w.suspicion = changed
		}
	}
	w.undo(s, false)
	return i
}

// lastHeld finds the last step up to i before which the file was as the walk has it, or gives -1.
func (w *walk) lastHeld(i int) int {
	for j, s := range slices.Backward(w.steps[:min(i+1, len(w.steps))]) {
		if compare(w.at, s.before) == same {
			return j
		}
	}
	return -1
}

func (w *walk) isAsRolledBack() bool {
	return w.at.exact() && slices.Contains(w.rolledBackTo, w.at.sum)
}

// followsAtOnce says that the next step came in the same turn, or without the fresh read that DSH asks for after a change.
func (w *walk) followsAtOnce(i int) bool {
	if i == len(w.steps)-1 {
		return false
	}
	s, next := w.steps[i], w.steps[i+1]
	return s.by == next.by && (s.Turn == next.Turn || !next.Reread && !w.isUndone(i))
}

func (w *walk) isUndone(i int) bool {
	return w.steps[i].edit != nil && w.at.load != nil && !w.steps[i].edit.shows(w.at.load())
}

// undoneFrom finds edits up to i of which the file shows none, and which could all be made again. Or it gives -1.
func (w *walk) undoneFrom(i int) int {
	for j := i; j >= max(w.first, i-maxUndoneSteps) && w.isUndone(j); j-- {
		if w.replay(j, i+1).load != nil {
			return j
		}
	}
	return -1
}

// replay makes the steps from j up to end again.
func (w *walk) replay(j, end int) state {
	at := w.at
	for _, s := range w.steps[j:end] {
		at = s.result(at)
	}
	return at
}

// skip passes over the steps from j to i, which a rollback took back.
func (w *walk) skip(j, i int) {
	if known := w.steps[j].before; known.exact() && !known.guessed {
		w.at = known
	} else if slices.ContainsFunc(w.steps[j:i+1], func(s *step) bool { return s.edit == nil }) {
		// That rollback had to guess at the line endings.
		w.at = w.at.doubted(doubtLineEndings)
	}
	if j >= w.first {
		return
	}
	// That rollback went further back, so steps must be replayed. The user may also have deleted the file.
	if w.at.absent && i == len(w.steps)-1 && !w.isAsRolledBack() {
		w.verdict = max(w.verdict, cannotTell)
	}
	target := w.steps[w.first].before
	needsBytes := w.steps[w.first].edit != nil && (!target.exact() || target.guessed)
	if again := w.replay(j, w.first); needsBytes && compare(again, target) == same {
		w.at = again
	} else {
		w.adopt(target)
	}
}

// undo takes back one step. confirmed says that the file has exactly the bytes which the step is thought to have left.
func (w *walk) undo(s *step, confirmed bool) {
	before := s.before
	before.guessed = before.guessed && (!confirmed || s.edit == nil)
	certain := before.exact() && !before.guessed
	var reversed state
	if !certain || w.suspicion != untouched {
		reversed = s.reverse(w.at)
	}
	comparison := compare(reversed, before)
	if comparison == same {
		w.suspicion = untouched
	}
	if certain || reversed.load == nil {
		w.confirmSuspicion()
		w.adopt(before)
		return
	}
	if w.at = reversed; before.sum != "" && !before.guessed {
		if checked := verified(reversed, state{sum: before.sum}); checked.exact() {
			w.at, w.suspicion = checked, untouched
		} else {
			w.at = reversed.doubted(doubtLineEndings)
			w.at.sum = before.sum
		}
	} else if comparison == different && !before.guessed {
		w.verdict = changed
	}
}

func (w *walk) adopt(known state) {
	if w.at = known; known.guessed {
		w.at = known.doubted(doubtLineEndings)
	}
}

func (w *walk) confirmSuspicion() { w.verdict, w.suspicion = max(w.verdict, w.suspicion), untouched }
