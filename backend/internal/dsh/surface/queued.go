package surface

import (
	"slices"

	"dsh-keeper/backend/internal/dsh/event"
)

// Queued gives the input that still waits in DSH's inbox and goes with a cut. Every waiting prompt would follow the
// point, whenever it was typed. With only, it is what was queued during that turn.
func (l *Log) Queued(point Point, only bool) []event.Queued {
	from, until := int64(l.Seq(point)), int64(l.nextSeq)
	if next := slices.IndexFunc(l.turns, func(t turn) bool { return t.number > point.Turn }); only && next >= 0 {
		until = int64(l.turns[next].startSeq)
	}
	// Context goes only with the messages that it is about.
	own, later := l.liveTurns(point, only)
	return slices.DeleteFunc(l.inbox.Waiting(), func(queued event.Queued) bool {
		isWithin := queued.Seq >= from && queued.Seq < until
		if queued.IsPrompt() {
			return only && !isWithin
		}
		return !isWithin || own+later == 0
	})
}

// cancel adds the events with which DSH takes these messages out of its inbox, for those that are still there.
func (l *Log) cancel(lines []byte, ids []string, now int64) []byte {
	// From the end, so that each index still holds.
	for _, queued := range slices.Backward(l.inbox.Waiting()) {
		if slices.Contains(ids, queued.ID) {
			lines = l.extend(lines, l.next("agent/inbox/spliced", max(now, queued.Time), map[string]any{
				"target": queued.Target, "start": queued.Index, "removedCount": 1, "inserted": []any{}, "outcome": "canceled",
			}))
		}
	}
	return lines
}
