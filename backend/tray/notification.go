package tray

import (
	"strconv"
	"strings"

	"dsh-keeper/backend/keeper"
)

// Notification is a system notification in plain text. A click on it leads to Target.
type Notification struct {
	Title  string
	Body   string
	Target Target
	// Key is set for a wait, whose notification stays until it is withdrawn by that key.
	Key string
}

const maxNamed = 3

// Record takes an event into the state, and gives the notification that it calls for, or nil.
func (s *State) Record(event keeper.Event, language string) *Notification {
	say := speaker(language)
	switch event.Kind {
	case keeper.EventChecked:
		s.Checked, s.Findings = true, withoutNotes(event.Findings)
		alert := event.New > 0 && len(s.Findings) > 0 && s.Overview != nil && s.Overview.Settings.CheckAlerts
		s.Unseen = alert || s.Unseen && len(s.Findings) > 0
		if alert {
			return s.aboutFindings(say)
		}
	case keeper.EventQueueRan:
		return aboutQueueRun(say, event.Items)
	case keeper.EventReturned:
		return aboutReturned(say, event.Entries)
	case keeper.EventAlert:
		return s.recordAlert(say, event.Alert)
	case keeper.EventWarned:
		return aboutWarnings(say, event.Warnings)
	case keeper.EventSnapshotsRecycled:
		return aboutKeptSnapshots(say, event.Items)
	}
	return nil
}

// aboutQueueRun names what did not happen if there is any, since that is what the user must act on.
func aboutQueueRun(say speaker, items []keeper.Item) *Notification {
	var done, lapsed []string
	for _, item := range items {
		change := say.change(item.Action, item.Title, item.ID)
		switch item.Status {
		case keeper.StatusDone:
			done = append(done, change)
		case keeper.StatusFailed, keeper.StatusSkipped:
			lapsed = append(lapsed, change)
		}
	}
	switch {
	case len(lapsed) > 0:
		title := say.text("notify-queue-lapsed", "count", strconv.Itoa(len(lapsed)), "total", strconv.Itoa(len(lapsed)+len(done)))
		return &Notification{Title: title, Body: firstFew(say, lapsed), Target: PanelQueue}
	case len(done) > 0:
		return &Notification{Title: say.count("notify-queue-done", len(done)), Body: firstFew(say, done), Target: PanelQueue}
	}
	return nil
}

func aboutReturned(say speaker, entries []keeper.BinEntry) *Notification {
	if len(entries) == 0 {
		return nil
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = nameOf(entry.Title, entry.Entry)
	}
	body := firstFew(say, names) + "\n" + say.text("notify-put-back")
	return &Notification{Title: say.text("notify-returned"), Body: body, Target: PanelBin}
}

// aboutKeptSnapshots stays quiet when they went as the user's setting asks.
func aboutKeptSnapshots(say speaker, items []keeper.Item) *Notification {
	for _, item := range items {
		if item.Why != nil && (item.Status == keeper.StatusFailed || item.Went != nil && *item.Went == "bin") {
			title := say.text("notify-snapshots-kept", "name", nameOf(item.Title, item.ID))
			return &Notification{Title: title, Body: item.Why.In(string(say)), Target: PanelSnapshots}
		}
	}
	return nil
}

func firstFew(say speaker, names []string) string {
	if len(names) <= maxNamed {
		return strings.Join(names, "\n")
	}
	return strings.Join(names[:maxNamed], "\n") + "\n" + say.count("notify-more", len(names)-maxNamed)
}
