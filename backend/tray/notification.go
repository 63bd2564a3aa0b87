package tray

import (
	"strconv"
	"strings"

	"dsh-keeper/backend/internal/capability/restore"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/keeper"
)

// Notification is a system notification in plain text. A click on it leads to Target.
type Notification struct {
	Title  string
	Body   string
	Target Target
	// Key is set for an alert that needs an answer. Its notification stays until it is withdrawn by that key.
	Key string
	// Buttons are shown where the system has them.
	Buttons []Line
}

// TargetOf gives where the button with this place leads. Any other action is a click on the notification itself.
func (n Notification) TargetOf(action string) Target {
	if place, err := strconv.Atoi(action); err == nil && place >= 0 && place < len(n.Buttons) {
		return n.Buttons[place].Target
	}
	return n.Target
}

const maxNamed = 3

// Record takes an event into the state, and gives the notification that it calls for, or nil.
func (s *State) Record(event keeper.Event, language string) *Notification {
	tr := translator(language)
	switch event.Kind {
	case keeper.EventChecked:
		s.Checked, s.Findings = true, withoutNotes(event.Findings)
		alert := event.New > 0 && len(s.Findings) > 0 && s.Overview != nil && s.Overview.Settings.CheckAlerts
		s.Unseen = alert || s.Unseen && len(s.Findings) > 0
		if alert {
			return s.findingsNotification(tr)
		}
	case keeper.EventQueueRan:
		return queueRunNotification(tr, event.Items)
	case keeper.EventReturned:
		return returnedNotification(tr, event.Entries)
	case keeper.EventAlert:
		return s.recordAlert(tr, event.Alert)
	case keeper.EventWarned:
		return warningsNotification(tr, event.Warnings)
	case keeper.EventBackupWarned:
		sentences := jsonx.List(event.Warnings, func(why *wording.Reason) string { return why.In(language) })
		return &Notification{Title: tr.text("notify-backups"), Body: firstFew(tr, sentences), Target: PanelBackups}
	case keeper.EventSnapshotsRecycled:
		return keptSnapshotsNotification(tr, event.Items)
	}
	return nil
}

// queueRunNotification lists the failed and skipped changes if there are any, because the user must act on those.
func queueRunNotification(tr translator, items []change.Result) *Notification {
	var done, notDone []string
	for _, item := range items {
		what := tr.change(item.Action, tr.name(item.Title, item.ID, item.BinEntry))
		switch item.Status {
		case change.Done:
			done = append(done, what)
		case change.Failed, change.Skipped:
			notDone = append(notDone, what)
		}
	}
	switch {
	case len(notDone) > 0:
		title := tr.text("notify-queue-not-run", "count", strconv.Itoa(len(notDone)), "total", strconv.Itoa(len(notDone)+len(done)))
		return &Notification{Title: title, Body: firstFew(tr, notDone), Target: PanelQueue}
	case len(done) > 0:
		return &Notification{Title: tr.count("notify-queue-done", len(done)), Body: firstFew(tr, done), Target: PanelQueue}
	}
	return nil
}

func returnedNotification(tr translator, entries []restore.BinEntry) *Notification {
	if len(entries) == 0 {
		return nil
	}
	names := jsonx.List(entries, func(entry restore.BinEntry) string {
		return tr.name(entry.Title, entry.Entry, &change.BinEntry{Kind: entry.Kind, ID: jsonx.OrZero(entry.ID)})
	})
	body := firstFew(tr, names) + "\n" + tr.text("notify-put-back")
	return &Notification{Title: tr.text("notify-returned"), Body: body, Target: PanelBin}
}

// keptSnapshotsNotification gives nil when the snapshots went where the user's setting asks.
func keptSnapshotsNotification(tr translator, items []change.Result) *Notification {
	for _, item := range items {
		if item.Why != nil && (item.Status == change.Failed || item.Went != nil && *item.Went == "bin") {
			title := tr.text("notify-snapshots-kept", "name", nameOf(item.Title, item.ID))
			return &Notification{Title: title, Body: item.Why.In(string(tr)), Target: PanelSnapshots}
		}
	}
	return nil
}

func firstFew(tr translator, names []string) string {
	if len(names) <= maxNamed {
		return strings.Join(names, "\n")
	}
	return strings.Join(names[:maxNamed], "\n") + "\n" + tr.count("notify-more", len(names)-maxNamed)
}
