package alerts

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// takeDue gives the alerts whose time has come, still without names, and when the next one's will, or zero.
func (l *ledger) takeDue(now time.Time) (due []Alert, next time.Time) {
	reached := func(at time.Time) bool {
		if at.After(now) && (next.IsZero() || at.Before(next)) {
			next = at
		}
		return !at.After(now)
	}
	for _, w := range l.waits {
		switch {
		case !w.live || l.options.Off[w.Kind]:
		case w.announced.IsZero():
			if reached(l.dueAt(w.report)) {
				due, w.announced = append(due, w.Alert), now
			}
		case l.options.Repeat > 0 && reached(w.announced.Add(l.options.Repeat)):
			again := w.Alert
			again.At, again.Repeat = now.UnixMilli(), true
			due, w.announced = append(due, again), now
		}
		if w.announced.Equal(now) && l.options.Repeat > 0 {
			reached(now.Add(l.options.Repeat))
		}
	}
	for key, ending := range l.endings {
		if reached(l.dueAt(ending)) {
			delete(l.endings, key)
			due, l.over[key] = append(due, ending.Alert), now.UnixMilli()
		}
	}
	// What is resolved goes first, because its key may be in use again.
	slices.SortFunc(due, byAge)
	due, l.resolved = append(l.resolved, due...), nil
	maps.DeleteFunc(l.over, func(_ string, at int64) bool { return now.Sub(time.UnixMilli(at)) > memory })
	return slices.DeleteFunc(due, func(alert Alert) bool { return l.options.Off[alert.Kind] }), next
}

func (l *ledger) dueAt(r *report) time.Time {
	switch {
	case r.Source == FromBridge:
		return r.heard
	case len(l.bridged) > 0:
		return r.heard.Add(l.timing.bridgeFirst)
	}
	// Even an old event waits a little: a busy DSH that wrote it late is about to write what followed.
	age := r.heard.Sub(time.UnixMilli(r.At))
	return r.heard.Add(min(max(l.timing.minAge-age, l.timing.minAge/5), l.timing.minAge))
}

// show lists a wait under its names, and says whether it is still pending.
func (l *ledger) show(alert Alert) bool {
	w := l.waits[alert.Key]
	if w == nil || w.since() != alert.since() {
		return false
	}
	w.Root, w.Title, w.Workspace, w.shown = alert.Root, alert.Title, alert.Workspace, true
	return true
}

func (l *ledger) waiting() []Alert {
	var waiting []Alert
	for _, w := range l.waits {
		if w.shown && !l.options.Off[w.Kind] {
			waiting = append(waiting, w.Alert)
		}
	}
	slices.SortFunc(waiting, byAge)
	return waiting
}

func byAge(a, b Alert) int {
	return cmp.Or(cmp.Compare(a.since(), b.since()), cmp.Compare(a.Key, b.Key))
}
