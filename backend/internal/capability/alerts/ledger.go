package alerts

import (
	"cmp"
	"fmt"
	"time"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/jsonx"
)

// ledger merges what the bridge and the logs say. It reads nothing, not even the clock.
type ledger struct {
	timing  timing
	options Options
	started time.Time
	// bridged has the DSH processes whose bridge is connected.
	bridged map[int]bool

	waits    map[string]*wait
	endings  map[string]*report
	resolved []Alert
	// over has the time at which a wait or turn ended, so that the slower source does not bring it back.
	over map[string]int64
}

// report is an alert that is yet to be announced.
type report struct {
	Alert
	heard time.Time
}

// newReport has a subagent's parent for Root, until the top conversation is looked up.
func newReport(kind, key string, event bridge.Event, source string, now time.Time) *report {
	return &report{heard: now, Alert: Alert{
		Kind: kind, Key: key, ID: event.Session, Root: cmp.Or(event.Parent, event.Session), Tool: jsonx.OrNull(event.Tool),
		Message: jsonx.OrNull(shown(maskerOf(event), event.Message, maxMessageRunes)), At: event.At, Since: jsonx.OrNull(event.At), Source: source,
	}}
}

type wait struct {
	*report
	owner owner
	// vouchedBy is the DSH whose connected bridge knows of the wait, or 0.
	vouchedBy int
	// live says that its DSH was found running. An open turn that a crash left never gets that far.
	live      bool
	announced time.Time
	shown     bool
}

func newLedger(timing timing, now time.Time) *ledger {
	return &ledger{
		timing: timing, started: now, bridged: map[int]bool{},
		waits: map[string]*wait{}, endings: map[string]*report{}, over: map[string]int64{},
	}
}

func isWait(kind string) bool { return kind == Approval || kind == Question || kind == PlanReview }

func waitKey(event bridge.Event) string { return event.Session + "/call/" + event.Call }

func (l *ledger) hearBridge(event bridge.Event, now time.Time) {
	// A replay comes before Connected, so any event shows that the bridge is there.
	l.bridged[event.PID] = true
	switch {
	case event.Kind == bridge.Disconnected:
		delete(l.bridged, event.PID)
		for _, w := range l.waits {
			if w.vouchedBy == event.PID {
				w.vouchedBy, w.Wait, w.Rejectable = 0, nil, false
			}
		}
	case event.Kind == bridge.Connected:
		l.endUnreplayed(event.PID, now)
	case isWait(event.Kind):
		if w := l.begin(event, FromBridge, now); w != nil {
			w.vouchedBy, w.owner.pids, w.live = event.PID, []int{event.PID}, true
			w.describe(event)
			if w.announced.IsZero() {
				w.Source, w.Kind = FromBridge, event.Kind
			}
		}
	default:
		l.hearEnd(event, FromBridge, now)
	}
}

func (l *ledger) hearLog(event bridge.Event, dir string, now time.Time) {
	if !isWait(event.Kind) {
		l.hearEnd(event, FromLog, now)
	} else if w := l.begin(event, FromLog, now); w != nil {
		w.owner.dir = dir
	}
}

// begin gives the wait that the event tells of, or nil if that is over. One call can wait twice.
func (l *ledger) begin(event bridge.Event, source string, now time.Time) *wait {
	key := waitKey(event)
	if event.At < l.over[key] {
		return nil
	}
	if l.waits[key] == nil {
		l.waits[key] = &wait{report: newReport(event.Kind, key, event, source, now)}
		l.waits[key].describe(event)
	}
	return l.waits[key]
}

func (l *ledger) hearEnd(event bridge.Event, source string, now time.Time) {
	// The slower source may tell of an end when the next wait has already begun.
	ends := func(w *wait) bool { return event.At > w.since() || event.At == w.since() && source == w.Source }
	switch event.Kind {
	case bridge.Resolved:
		key := waitKey(event)
		l.over[key] = max(l.over[key], event.At)
		if w := l.waits[key]; w != nil && (ends(w) || source == FromBridge && w.vouchedBy == event.PID) {
			l.end(w, event.At)
		}
	case bridge.TurnEnded, logGone:
		for _, w := range l.waits {
			if w.ID == event.Session && ends(w) {
				l.end(w, event.At)
			}
		}
		if event.Kind == bridge.TurnEnded {
			l.endTurn(event, source, now)
		}
	}
}

func (l *ledger) end(w *wait, at int64) {
	l.over[w.Key] = max(l.over[w.Key], at)
	l.drop(w, at)
}

// drop is for a wait that only seems to be over. A source that knows better can bring it back.
func (l *ledger) drop(w *wait, at int64) {
	delete(l.waits, w.Key)
	if w.shown {
		alert := w.Alert
		alert.Kind, alert.At = Resolved, at
		l.resolved = append(l.resolved, alert)
	}
}

// endUnreplayed ends the waits that only a bridge knew of, and that it no longer has when it is back.
func (l *ledger) endUnreplayed(pid int, now time.Time) {
	for _, w := range l.waits {
		if w.vouchedBy == 0 && w.owner.dir == "" && w.owner.mayBe(pid) {
			l.drop(w, now.UnixMilli())
		}
	}
}

// endTurn lets a later word replace one that is not yet announced. The bridge's is final.
func (l *ledger) endTurn(event bridge.Event, source string, now time.Time) {
	key := fmt.Sprint(event.Session, "/turn/", event.Turn)
	if _, told := l.over[key]; told {
		return
	}
	if source == FromBridge {
		l.over[key] = now.UnixMilli()
	}
	delete(l.endings, key)
	if kind := verdict(event); kind != "" {
		l.endings[key] = newReport(kind, key, event, source, now)
	}
}

// verdict gives the kind of alert for a turn's end, or "" for none.
func verdict(end bridge.Event) string {
	switch {
	case end.Outcome == "error":
		return Error
	case end.Outcome == "aborted", end.Outcome == "interrupted", end.Outcome == "forked", end.Continues, end.Viewed:
		return ""
	}
	return Finished
}
