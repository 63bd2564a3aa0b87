package tray

import (
	"cmp"
	"strings"
	"time"

	"dsh-keeper/backend/internal/capability/alerts"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/wording"
)

const (
	// maxDetailedWaits is how many waits get linesOfAWait more lines in the menu: two that say what is asked, and three to click.
	maxDetailedWaits = 3
	linesOfAWait     = 5
	maxAskedColumns  = 80
	// timeToRead is how long a line must have stood in its place before a click on it ends a wait.
	timeToRead = time.Second
)

// askedLines starts each line with a word of Keeper's or the tool's name, so that the text cannot pose as another line.
func askedLines(tr translator, alert alerts.Alert) (lines []string) {
	add := func(code, text string) {
		if text = shortened(text, maxAskedColumns); text != "" {
			lines = append(lines, tr.text(code, "text", text))
		}
	}
	asked, tool := jsonx.OrZero(alert.Asked), nameOf(alert.Tool, "")
	if asked.Target != nil {
		// A line break parts two commands, where a space would join them.
		target := shortenedInMiddle(strings.ReplaceAll(*asked.Target, "\n", " ↵ "), maxAskedColumns)
		lines = append(lines, tr.text("notify-target", "tool", tool, "target", target))
	} else if tool != "" && asked.Plan == nil && len(asked.Questions) == 0 {
		lines = append(lines, tr.text("notify-tool", "name", tool))
	}
	add("notify-reason", jsonx.OrZero(asked.Reason))
	add("notify-plan", jsonx.OrZero(asked.Plan))
	if len(asked.Questions) > 0 {
		add("notify-question", asked.Questions[0].Text)
		add("notify-options", strings.Join(asked.Questions[0].Options, " / "))
	}
	if more := len(asked.Questions) - 1; more > 0 {
		lines = append(lines, tr.count("notify-more-questions", more))
	}
	return lines
}

// waitButtons all need the bridge.
func waitButtons(tr translator, alert alerts.Alert) []Line {
	if alert.Wait == nil {
		return nil
	}
	buttons := []Line{{tr.text("wait-open"), InDSH(alert.Root)}}
	if alert.Rejectable {
		buttons = append(buttons, Line{tr.text("wait-reject"), Target{Conversation: alert.Root, Reject: *alert.Wait}})
	}
	return append(buttons, Line{tr.text("wait-stop"), Target{Conversation: alert.Root, Stop: *alert.Wait}})
}

func waitLines(tr translator, alert alerts.Alert) (lines []Line) {
	for _, text := range first(askedLines(tr, alert), 2) {
		lines = append(lines, Line{Label: indent + text})
	}
	for _, button := range waitButtons(tr, alert) {
		lines = append(lines, Line{indent + button.Label, button.Target})
	}
	return lines
}

// EndsWait says that a click rejects or stops.
func EndsWait(target Target) bool { return target.Reject != "" || target.Stop != "" }

// interrupt says nothing when it works, because the alert then goes away.
func (t *Tray) interrupt(target Target) {
	h, id := t.current(), target.Conversation
	if h.service == nil {
		t.show(Target{})
		return
	}
	act, failed := h.service.Alerts.Stop, "notify-not-stopped"
	if target.Reject != "" {
		act, failed = h.service.Alerts.Reject, "notify-not-rejected"
	}
	err := act(h.ctx, id, cmp.Or(target.Reject, target.Stop))
	if err == nil {
		return
	}
	language, name := t.language(), id
	if view := h.service.Catalog.Last(); view != nil && view.Find(id) != nil {
		name = view.Find(id).Label()
	}
	t.notify(Notification{Title: translator(language).text(failed, "name", oneLine(name)), Body: wording.Of(err).In(language), Target: InDSH(id)})
}

// LineTargets knows where each line of the menu leads. The menu may change while it is open, under the pointer.
type LineTargets struct {
	targets [MaxLines]Target
	since   [MaxLines]time.Time
}

// Draw notes the lines that are now shown.
func (l *LineTargets) Draw(lines []Line, now time.Time) {
	var targets [MaxLines]Target
	for place, line := range first(lines, MaxLines) {
		if targets[place] = line.Target; line.Target != l.targets[place] {
			l.since[place] = now
		}
	}
	l.targets = targets
}

// Clicked gives a line's target. A line that has only just come there ends no wait, and shows it in Keeper instead.
func (l *LineTargets) Clicked(place int, now time.Time) Target {
	if target := l.targets[place]; EndsWait(target) && now.Sub(l.since[place]) < timeToRead {
		return InKeeper(target.Conversation)
	}
	return l.targets[place]
}
