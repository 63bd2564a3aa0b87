package tray

import (
	"cmp"
	"slices"
	"strings"

	"dsh-keeper/backend/keeper"
)

const (
	maxWaitingLines = 5
	maxEndedLines   = 3
	maxWarningLines = 3
	// MaxLatest is how many of the latest conversations the menu lists.
	MaxLatest = 5
)

// recordAlert keeps a conversation's last ending until something newer is heard of it.
func (s *State) recordAlert(say speaker, alert keeper.Alert) *Notification {
	s.Forget(func(ended keeper.Alert) bool { return ended.Root == alert.Root })
	if alert.Kind == keeper.AlertResolved {
		return nil
	}
	notification := aboutAlert(say, alert)
	if notification.Key == "" {
		s.Ended = append([]keeper.Alert{alert}, s.Ended...)
	}
	return notification
}

// Forget drops endings. It copies, since a menu may be being drawn from the old list.
func (s *State) Forget(matches func(keeper.Alert) bool) {
	s.Ended = slices.DeleteFunc(slices.Clone(s.Ended), matches)
}

func aboutAlert(say speaker, alert keeper.Alert) *Notification {
	var lines []string
	for _, detail := range []struct {
		code  string
		value *string
	}{{"notify-workspace", alert.Workspace}, {"notify-tool", alert.Tool}} {
		if value := nameOf(detail.value, ""); value != "" {
			lines = append(lines, say.text(detail.code, "name", value))
		}
	}
	if alert.Message != nil {
		lines = append(lines, shortened(*alert.Message, maxSentenceColumns))
	}
	if alert.Repeat {
		lines = append(lines, say.text("notify-still-waiting"))
	}
	notification := &Notification{Title: say.alert(alert), Body: strings.Join(lines, "\n"), Target: InDSH(alert.Root)}
	if alert.Kind != keeper.AlertFinished && alert.Kind != keeper.AlertError {
		notification.Key = alert.Key
	}
	return notification
}

// TestNotification is what the button in Settings shows.
func TestNotification(language string) Notification {
	say := speaker(language)
	return Notification{Title: say.text("notify-test"), Body: say.text("notify-test-text"), Target: PanelSettings}
}

func (s speaker) alert(alert keeper.Alert) string {
	return s.text("tray-alert-"+alert.Kind, "name", nameOf(alert.Title, alert.Root))
}

func (s State) alertLines(say speaker) (lines []Line) {
	for _, alert := range slices.Concat(first(s.Waiting, maxWaitingLines), first(s.Ended, maxEndedLines)) {
		lines = append(lines, Line{say.alert(alert), InDSH(alert.Root)})
	}
	if more := len(s.Waiting) - maxWaitingLines; more > 0 {
		lines = slices.Insert(lines, maxWaitingLines, Line{say.count("tray-more-waiting", more), PanelStart})
	}
	return lines
}

func (s State) latestLines(say speaker) (lines []Line) {
	if len(s.Latest) > 0 {
		lines = append(lines, Line{Label: say.text("tray-latest")})
	}
	for _, conversation := range first(s.Latest, MaxLatest) {
		lines = append(lines, Line{indent + nameOf(conversation.Title, conversation.ID), InKeeper(conversation.ID)})
	}
	return lines
}

// warningLines name what stopped. The window has the whole sentence, and dismisses it.
func warningLines(say speaker, warnings []*keeper.Reason) (lines []Line) {
	for _, warning := range first(warnings, maxWarningLines) {
		brief := &keeper.Reason{Code: "tray-" + warning.Code, Values: warning.Values}
		label := brief.In(string(say))
		if label == brief.Code {
			label = cmp.Or(warning.Cause, warning).In(string(say))
		}
		lines = append(lines, Line{shortened(label, maxSentenceColumns), PanelStart})
	}
	return lines
}

func aboutWarnings(say speaker, warnings []*keeper.Reason) *Notification {
	sentences := make([]string, len(warnings))
	for i, warning := range warnings {
		sentences[i] = warning.In(string(say))
	}
	return &Notification{Title: say.text("notify-warned"), Body: firstFew(say, sentences), Target: PanelStart}
}

func first[T any](all []T, count int) []T { return all[:min(len(all), count)] }
