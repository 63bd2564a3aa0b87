package surface

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"

	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/dsh/rules"
	"dsh-keeper/backend/internal/wording"
)

// Point is a place in a conversation, in terms that survive DSH's migration of its log.
type Point struct {
	Turn int `json:"turn"`
	// Message is a prompt in the middle of the turn. Without one, the point is the turn's start.
	Message string `json:"message,omitempty"`
}

// Locate finds the point just before a prompt or, with no id, just before a turn.
func (f *Fold) Locate(turn int, id string) (Point, error) {
	if id == "" {
		if _, found := f.turnStart(turn); !found {
			return Point{}, wording.New("rewind-no-turn", "turn", strconv.Itoa(turn), "last", strconv.Itoa(f.lastTurn()))
		}
		return Point{Turn: turn}, nil
	}
	index := f.prompt(id)
	switch {
	case index < 0:
		return Point{}, wording.New("rewind-no-message", "id", id)
	case f.messages[index].midTurn:
		return Point{Turn: f.messages[index].turn, Message: id}, nil
	}
	return Point{Turn: f.messages[index].turn}, nil
}

// Seq is the number of the event that a located point lies just before.
func (f *Fold) Seq(point Point) int {
	if point.Message != "" {
		return f.messages[f.prompt(point.Message)].seq
	}
	seq, _ := f.turnStart(point.Turn)
	return seq
}

func (f *Fold) prompt(id string) int {
	return slices.IndexFunc(f.messages, func(m message) bool { return m.role == Prompt && m.turn != 0 && m.id == id })
}

func (f *Fold) lastTurn() int {
	if len(f.turns) == 0 {
		return 0
	}
	return f.turns[len(f.turns)-1].number
}

// Cut is a checked way to hide messages from the model.
type Cut struct {
	// Marker is the new marker's id. The same request on the same history gives the same id.
	// It is empty where there is only queued input to take back.
	Marker string
	// Surface is what the model sees before the marker, with a crashed turn closed. Start and End are nodes of it.
	Surface    []int
	Start, End int
	// Turns counts the turns that lose messages, and LaterTurns those of them that are not the point's own.
	Turns, LaterTurns int
	// PlanMode says that plan mode is turned on again, because what ended it is taken back.
	PlanMode bool
	// Lines are what the log gains: the events that close a crashed turn, cancel queued input and turn plan mode on,
	// then the marker.
	Lines []byte
}

// Cut hides everything from a point on or, with only, that point's turn alone. It also cancels the queued input with
// these ids, and gives nil if nothing is left to do. The Log takes the new events in, which is how they are checked,
// and so no longer matches the file.
func (l *Log) Cut(point Point, only bool, now int64, cancels ...string) (*Cut, error) {
	if err := l.Refusal(false); err != nil {
		return nil, err
	}
	if l.judge.IsCompacting() {
		return nil, wording.New("rewind-compacting")
	}
	before, cut := l.ending(), &Cut{Marker: l.markerID(point, only)}
	// Left to DSH, a crashed turn's closers would follow the marker, and the model would get results without calls.
	cut.Lines = l.closeTurn()
	span, err := l.span(point, only)
	if err != nil {
		return nil, err
	}
	closers, unanswered := len(cut.Lines), l.unanswered()
	cut.Lines = l.cancel(cut.Lines, cancels, now)
	switch {
	case slices.ContainsFunc(span, func(index int) bool { return l.messages[index].role != Marker }):
		hidden := l.seqs(span)
		own, later := l.liveTurns(point, only)
		cut.Surface, cut.Start, cut.End, cut.Turns, cut.LaterTurns = l.Surface(), hidden[0], hidden[len(hidden)-1], own+later, later
		if cut.PlanMode = l.leftPlanMode(point, only); cut.PlanMode {
			// DSH writes the same when plan mode is chosen between turns.
			cut.Lines = l.extend(cut.Lines, l.next(planModeEvent, now, map[string]any{"active": true}))
		}
		cut.Lines = l.extend(cut.Lines, l.judge.Marker(cut.Marker, hidden, now))
	case len(cut.Lines) == closers:
		return nil, nil
	default:
		cut.Marker = ""
	}
	// An older orphan that stays would fail the next request all the same.
	before = slices.DeleteFunc(before, func(breach rules.Breach) bool { return breach.Rule == rules.Orphan })
	if added := l.ending().Since(before); len(added) > 0 {
		return nil, wording.New("rewind-unsound").Because(added[0].Detail())
	}
	if l.unanswered() > unanswered {
		return nil, wording.New("rewind-unsound").Because(wording.New("rewind-parts-call"))
	}
	return cut, nil
}

// HasMarker says whether the log holds this marker.
func (f *Fold) HasMarker(id string) bool {
	return slices.ContainsFunc(f.messages, func(m message) bool { return m.role == Marker && m.id == id })
}

// markerID leaves out event numbers, which change when DSH migrates the log.
func (f *Fold) markerID(point Point, only bool) string {
	counts := map[Role]int{}
	for _, m := range f.messages {
		counts[m.role]++
	}
	sum := sha256.Sum256(fmt.Appendln(nil, f.ID, point, f.lastTurn(), counts[Prompt], counts[Marker]))
	prefix := event.MarkerPrefix
	if only {
		prefix = withdrawalPrefix
	}
	return fmt.Sprintf("%s%x-%x-%x-%x-%x", prefix, sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}

// span gives the stretch of the surface to hide. It goes by position: after a replacement, numbers are out of order.
func (f *Fold) span(point Point, only bool) ([]int, error) {
	own := f.from(point)
	if only {
		own = f.ofTurn(point.Turn)
	}
	if len(own) == 0 {
		return nil, nil
	}
	start, end := slices.Index(f.visible, f.standIn(own[0])), len(f.visible)-1
	if only {
		end = slices.Index(f.visible, f.standIn(own[len(own)-1]))
	}
	span := f.visible[start : end+1]
	// A summary that reaches outside what was asked for cannot be cut in two.
	isSummary := func(index int) bool { return f.messages[index].role == Checkpoint }
	if isSummary(span[0]) || only && slices.ContainsFunc(span, isSummary) {
		return nil, wording.New("rewind-compacted", "turn", strconv.Itoa(point.Turn))
	}
	return span, nil
}

// from gives the messages that were appended from a point on, without the system prompt.
func (f *Fold) from(point Point) []int {
	var later []int
	for index := f.firstFrom(f.Seq(point)); index < len(f.messages); index++ {
		if !f.messages[index].replaces && !f.messages[index].head {
			later = append(later, index)
		}
	}
	return later
}

// liveTurns counts the turns from a point on that the model has not forgotten: the point's own, and the later ones.
func (f *Fold) liveTurns(point Point, only bool) (own, later int) {
	counted := 0
	for _, index := range f.from(point) {
		switch turn := f.messages[index].turn; {
		case turn <= counted || f.visibilityOf(index).Undone():
		case turn == point.Turn:
			own, counted = 1, turn
		case !only:
			later, counted = later+1, turn
		}
	}
	return own, later
}

// unanswered counts the calls on the surface that no result follows. Providers refuse a request with one.
func (f *Fold) unanswered() (count int) {
	var waiting []string
	for _, index := range f.visible {
		switch m := f.messages[index]; m.role {
		case Reply:
			// Some models number their calls afresh in each reply.
			count, waiting = count+len(waiting), slices.Clone(m.calls)
		case Result:
			if at := slices.Index(waiting, m.calls[0]); at >= 0 {
				waiting = slices.Delete(waiting, at, at+1)
			}
		}
	}
	return count + len(waiting)
}
