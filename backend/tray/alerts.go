package tray

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"dsh-keeper/backend/internal/capability/alerts"
	"dsh-keeper/backend/internal/capability/connection"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/wording"
)

const (
	maxWaitingLines = 5
	maxEndedLines   = 3
	maxWarningLines = 3
	// MaxLatest is how many of the latest conversations the menu lists.
	MaxLatest = 5
)

// recordAlert keeps a conversation's last ended turn until its next alert.
func (s *State) recordAlert(tr translator, alert alerts.Alert) *Notification {
	s.Forget(func(ended alerts.Alert) bool { return ended.Root == alert.Root })
	if alert.Kind == alerts.Resolved {
		return nil
	}
	notification := alertNotification(tr, alert, s.HidesText)
	if notification.Key == "" {
		s.Ended = append([]alerts.Alert{alert}, s.Ended...)
	}
	return notification
}

// Forget removes ended turns. It copies the list, because a menu may still be reading the old one.
func (s *State) Forget(matches func(alerts.Alert) bool) {
	s.Ended = slices.DeleteFunc(slices.Clone(s.Ended), matches)
}

// alertNotification puts what is asked first, because Windows shows only four lines.
func alertNotification(tr translator, alert alerts.Alert, hidesText bool) *Notification {
	if hidesText {
		alert.Asked, alert.Message = nil, nil
	}
	lines := askedLines(tr, alert)
	if workspace := nameOf(alert.Workspace, ""); workspace != "" {
		lines = append(lines, tr.text("notify-workspace", "name", workspace))
	}
	if alert.Message != nil {
		lines = append(lines, shortened(*alert.Message, maxSentenceColumns))
	}
	if alert.Repeat {
		lines = append(lines, tr.text("notify-still-waiting"))
	}
	notification := &Notification{Title: tr.alert(alert), Body: strings.Join(lines, "\n"), Target: InDSH(alert.Root)}
	if alert.Kind != alerts.Finished && alert.Kind != alerts.Error {
		notification.Key, notification.Buttons = alert.Key, waitButtons(tr, alert)
	}
	return notification
}

// TestNotification is what the button in Settings shows.
func TestNotification(language string) Notification {
	tr := translator(language)
	return Notification{Title: tr.text("notify-test"), Body: tr.text("notify-test-text"), Target: PanelSettings}
}

func (tr translator) alert(alert alerts.Alert) string {
	return tr.text("tray-alert-"+alert.Kind, "name", nameOf(alert.Title, alert.Root))
}

func (s State) alertLines(tr translator) (lines []Line) {
	for place, alert := range first(s.Waiting, maxWaitingLines) {
		if lines = append(lines, Line{tr.alert(alert), InDSH(alert.Root)}); place < maxDetailedWaits {
			lines = append(lines, waitLines(tr, alert)...)
		}
	}
	if more := len(s.Waiting) - maxWaitingLines; more > 0 {
		lines = append(lines, Line{tr.count("tray-more-waiting", more), PanelStart})
	}
	for _, alert := range first(s.Ended, maxEndedLines) {
		lines = append(lines, Line{tr.alert(alert), InDSH(alert.Root)})
	}
	return lines
}

func (s State) latestLines(tr translator) (lines []Line) {
	if len(s.Latest) > 0 {
		lines = append(lines, Line{Label: tr.text("tray-latest")})
	}
	for _, conversation := range first(s.Latest, MaxLatest) {
		lines = append(lines, Line{indent + nameOf(conversation.Title, conversation.ID), InKeeper(conversation.ID)})
	}
	return lines
}

// warningLines gives a short line for each warning. The window shows the full text.
func warningLines(tr translator, warnings []*wording.Reason) (lines []Line) {
	for _, warning := range first(warnings, maxWarningLines) {
		label := cmp.Or(warning.Cause, warning).In(string(tr))
		if errors.Is(warning, connection.ErrSilent) || errors.Is(warning, connection.ErrNewerFormat) {
			label = (&wording.Reason{Code: "tray-" + warning.Code, Values: warning.Values}).In(string(tr))
		}
		lines = append(lines, Line{shortened(label, maxSentenceColumns), PanelStart})
	}
	return lines
}

func warningsNotification(tr translator, warnings []*wording.Reason) *Notification {
	sentences := jsonx.List(warnings, func(warning *wording.Reason) string { return warning.In(string(tr)) })
	return &Notification{Title: tr.text("notify-warned"), Body: firstFew(tr, sentences), Target: PanelStart}
}

func first[T any](all []T, count int) []T { return all[:min(len(all), count)] }
