package surface

import "slices"

const planModeEvent = "plan/mode"

// planMode is one switch of plan mode. Its turn is 0 between turns.
type planMode struct {
	seq, turn int
	active    bool
}

// leftPlanMode says that plan mode is off now, and was on when the first message that a cut hides was sent. That is
// later than its turn's start: DSH logs a switch that was waiting just before the message. With only, it must have
// ended in that very turn.
//
// The to-do list has no such counterpart. DSH forbids writing it between turns, and drops it as the next turn starts.
func (l *Log) leftPlanMode(point Point, only bool) bool {
	later := l.from(point)
	first := slices.IndexFunc(later, func(index int) bool { return l.messages[index].role != Marker && !l.visibilityOf(index).Undone() })
	if first < 0 || len(l.modes) == 0 {
		return false
	}
	if last := l.modes[len(l.modes)-1]; last.active || only && last.turn != point.Turn {
		return false
	}
	for _, mode := range slices.Backward(l.modes) {
		if mode.seq < l.messages[later[first]].seq {
			return mode.active
		}
	}
	return false
}
