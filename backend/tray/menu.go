package tray

import (
	"cmp"
	"slices"
	"strconv"

	"dsh-keeper/backend/internal/capability/alerts"
	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/capability/overview"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

// AppName is the same in every language.
const AppName = "DSH Keeper"

// MaxLines is the most lines that a Menu holds.
const MaxLines = 30 + maxDetailedWaits*linesOfAWait

const (
	maxQueuedLines = 3
	indent         = "    "
)

// Icon is the name of a drawing in build/icons.
type Icon string

// IconWaiting takes priority over IconWarning, because DSH is blocked until the user answers.
const (
	IconPlain   Icon = "app"
	IconWarning Icon = "warning"
	IconWaiting Icon = "waiting"
)

// State is what is known about the open home. Its zero value stands for no home.
type State struct {
	// Overview is nil while no home is open.
	Overview *overview.Overview
	// Checked says that the check has run, so that no Findings means a clean home.
	Checked bool
	// Findings leaves out notes, because a note may be harmless.
	Findings []catalog.Finding
	// Unseen says that the check found something new, and the user has not looked at its panel since.
	Unseen bool
	// Waiting has the unanswered alerts, the oldest first. Ended has the turns that finished or failed lately, the latest first.
	Waiting, Ended []alerts.Alert
	Latest         []conversations.Conversation
	// HidesText keeps what is asked, and why a turn failed, out of notifications.
	HidesText bool
}

// Menu is the icon's look and its menu: Open first, then the lines, then Quit.
type Menu struct {
	Icon    Icon
	Tooltip string
	Open    string
	Lines   []Line
	Quit    string
}

// Line is one entry of the menu. One with no Target only informs.
type Line struct {
	Label  string
	Target Target
}

// Menu builds the menu in a language.
func (s State) Menu(language string) Menu {
	tr := translator(language)
	menu := Menu{Icon: IconPlain, Tooltip: AppName, Open: tr.text("tray-open"), Quit: tr.text("tray-quit")}
	if s.Overview == nil {
		menu.Lines = []Line{{Label: tr.text("tray-no-home")}}
		return menu
	}
	menu.Lines = slices.Concat(
		s.alertLines(tr), warningLines(tr, s.Overview.Warnings), s.findingLines(tr), queueLines(tr, s.Overview.Queue))
	backups := s.Overview.Backups.Warning
	if backups != nil {
		menu.Lines = append(menu.Lines, Line{tr.text("tray-" + backups.Code), PanelBackups})
	}
	if s.Overview.Returned > 0 {
		menu.Lines = append(menu.Lines, Line{tr.count("tray-returned", s.Overview.Returned), PanelBin})
	}
	menu.Lines = append(menu.Lines, s.latestLines(tr)...)
	switch {
	case len(s.Waiting) > 0:
		menu.Icon, menu.Tooltip = IconWaiting, AppName+"\n"+tr.count("tray-waiting", len(s.Waiting))
	case len(s.Overview.Warnings) > 0:
		menu.Icon, menu.Tooltip = IconWarning, AppName+"\n"+tr.text("notify-warned")
	case s.Overview.Settings.CheckAlerts && (s.Unseen && len(s.Findings) > 0 || s.stopsDSH()):
		menu.Icon, menu.Tooltip = IconWarning, AppName+"\n"+s.findingSummary(tr)
	case backups != nil:
		menu.Icon, menu.Tooltip = IconWarning, AppName+"\n"+tr.text("tray-"+backups.Code)
	}
	return menu
}

func queueLines(tr translator, queue change.Queue) []Line {
	var lines []Line
	if len(queue.Items) > 0 {
		lines = append(lines, Line{tr.count("tray-queued", len(queue.Items)), PanelQueue})
	}
	for _, item := range first(queue.Items, maxQueuedLines) {
		lines = append(lines, Line{indent + tr.queued(item), PanelQueue})
	}
	if len(queue.Notices) > 0 {
		lines = append(lines, Line{tr.count("tray-not-run", len(queue.Notices)), PanelQueue})
	}
	return lines
}

// translator gives sentences in one language.
type translator string

func (tr translator) text(code string, pairs ...string) string {
	return wording.New(code, pairs...).In(string(tr))
}

func (tr translator) count(code string, count int) string {
	return tr.text(code, "count", strconv.Itoa(count))
}

// queued tells a delete that cannot be undone from any other.
func (tr translator) queued(item change.QueueItem) string {
	if jsonx.OrZero(item.To) == change.ToPermanent {
		item.Action = "purge"
	}
	return tr.change(item.Action, tr.name(item.Title, item.ID, item.BinEntry))
}

// change names an action and what it is for.
func (tr translator) change(action, name string) string {
	code := "tray-action-" + action
	if text := tr.text(code, "name", name); text != code {
		return text
	}
	return name
}

// name calls a bin entry what the window's list does.
func (tr translator) name(title *string, id string, entry *change.BinEntry) string {
	switch {
	case entry == nil:
		return nameOf(title, id)
	case entry.Kind == string(bin.Cleanup):
		return tr.text("bin-cleanup-name")
	case entry.Kind == string(bin.Attachments):
		return tr.text("bin-attachments-name")
	}
	return nameOf(title, cmp.Or(entry.ID, id))
}
