package logrepair

import (
	"bytes"
	"slices"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/dsh/rules"
)

// lateResults finds the tool results that were logged after their step's end, and before the next step.
type lateResults struct {
	// endedStep is the turn and step of the last step/end, which is row endedAt. It is empty once another step starts.
	endedStep string
	endedAt   int
	// lateRows has their rows, by that of the step/end.
	lateRows map[int][]int
}

func (l *lateResults) observe(kind string, line []byte, at int, closing bool) {
	const step = "[data.turn,data.step]"
	switch {
	case kind == "step/start":
		l.endedStep = ""
	case kind == "step/end":
		l.endedStep, l.endedAt = gjson.GetBytes(line, step).Raw, at
	case kind == "tool/result" && !closing && l.endedStep != "" && gjson.GetBytes(line, step).Raw == l.endedStep &&
		!gjson.GetBytes(line, "surfaceOp").IsObject():
		l.lateRows[l.endedAt] = append(l.lateRows[l.endedAt], at)
	}
}

// take passes a row on, but lets a step's late results go before its end. Otherwise their calls would be closed as
// interrupted, and the real results dropped.
func (w *writer) take(next pending) error {
	if late := w.lateRows[next.at]; len(w.awaited) == 0 && len(late) > 0 && late[len(late)-1] < next.in.end && w.lacksResult(next) {
		w.awaited, w.shifted, w.reordered = late, true, true
	}
	if len(w.awaited) > 0 && next.at != w.awaited[0] {
		next.line = bytes.Clone(next.line)
		w.overtaken = append(w.overtaken, next)
		return nil
	}
	if len(w.awaited) > 0 {
		w.awaited = w.awaited[1:]
	}
	err := w.row(next)
	for ; err == nil && len(w.awaited) == 0 && len(w.overtaken) > 0; w.overtaken = w.overtaken[1:] {
		err = w.row(w.overtaken[0])
	}
	return err
}

func (w *writer) lacksResult(stepEnd pending) bool {
	return slices.ContainsFunc(w.judge.Check(w.numbered(stepEnd)), func(breach rules.Breach) bool {
		return breach.Rule == rules.Unanswered && w.shouldFix(breach)
	})
}
