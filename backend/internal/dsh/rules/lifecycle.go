package rules

// lifecycle follows turns and steps. turn and step are 0 while none is open.
type lifecycle struct {
	turn, step         int
	lastTurn, lastStep int
	hasStepped         bool
	// queuedTurn says that the event before asked for a new turn.
	queuedTurn bool
}

// OpenTurn is the turn that has not ended, or 0.
func (j *Judge) OpenTurn() int { return j.turn }

func (j *Judge) checkTurnStart() {
	number := j.data.get("turn")
	// Migration ends such a turn itself.
	restarts := j.format < currentFormat && j.step == 0 && j.queuedTurn && number.count() == j.turn+1
	if j.turn != 0 && !restarts {
		j.strictBreach(Turn, j.event, insert(j.NextCloser()))
	}
	j.expect(Turn, number, j.lastTurn+1)
}

// numberOr accepts the event's own number, so that one wrong number does not make all later events wrong.
func numberOr(claimed value, expected int) int {
	if number := claimed.count(); number > 0 {
		return number
	}
	return expected
}

func (j *Judge) startTurn() {
	j.endTurn()
	j.turn = numberOr(j.data.get("turn"), j.lastTurn+1)
	j.lastTurn, j.lastStep = j.turn, 0
}

var oldTurnEnd = exact(fields{"turn": positive, "reason": variants("kind", map[string]shape{
	"completed": kindAlone, "blocked": kindAlone, "max-tokens": kindAlone, "interrupted": kindAlone,
	// The earliest shapes of these three have been brought up to date, if they were sound.
	"aborted": loose(fields{"reason": anything}), "error": loose(fields{"error": anything}), "disposed": kindAlone,
}, loose(fields{"kind": text}))})

func (j *Judge) checkTurnEnd() {
	switch {
	case j.turn == 0:
		j.strictBreach(Turn, j.event, discard)
	case j.step != 0:
		j.strictBreach(Step, j.event, insert(j.NextCloser()))
	default:
		j.expect(Turn, j.data.get("turn"), j.turn)
	}
	if j.format == 0 {
		oldTurnEnd(j, j.data)
	}
}

func (j *Judge) endTurn() {
	if j.endStep(); j.compaction != nil {
		j.compaction.crossed = true
	}
	j.turn = 0
}

func (j *Judge) checkStepStart() {
	switch {
	case j.turn == 0:
		j.strictBreach(Step, j.event, j.opening())
	case j.step != 0:
		j.strictBreach(Step, j.event, insert(j.NextCloser()))
	default:
		j.expect(Turn, j.data.get("turn"), j.turn)
		j.expect(Step, j.data.get("step"), j.lastStep+1)
	}
}

func (j *Judge) startStep() {
	j.step = numberOr(j.data.get("step"), j.lastStep+1)
	j.lastStep, j.hasStepped = j.step, true
}

func (j *Judge) checkStepEnd() {
	if j.step == 0 {
		j.strictBreach(Step, j.event, discard)
		return
	}
	if j.requireStep(); len(j.waiting) > 0 {
		j.strictBreach(Unanswered, j.event, insert(j.NextCloser()))
	}
}

func (j *Judge) endStep() { j.step, j.waiting, j.attempt = 0, j.waiting[:0], attempt{} }

func (j *Judge) requireStep() {
	if j.turn == 0 || j.step == 0 {
		j.strictBreach(Step, j.event, j.opening())
		return
	}
	j.expect(Turn, j.data.get("turn"), j.turn)
	j.expect(Step, j.data.get("step"), j.step)
}

func (j *Judge) requireTurn(fix Fix) {
	if j.turn == 0 {
		j.strictBreach(Turn, j.event, fix)
	}
}
