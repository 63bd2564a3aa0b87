//go:build !darwin || production || dev

package desktop

import (
	"reflect"
	"sync"
	"time"

	"dsh-keeper/backend/tray"
)

var trayIcons = map[tray.Icon][]byte{tray.IconPlain: appIcon, tray.IconWarning: warningIcon, tray.IconWaiting: waitingIcon}

// trayIcon draws a tray.Menu. getlantern cannot remove an item, so the lines are a fixed set, shown as needed.
type trayIcon struct {
	onOpen func(tray.Target)
	onQuit func()

	mutex         sync.Mutex
	wanted, drawn tray.Menu
	targets       tray.LineTargets
	// The items are nil until the system's tray is ready.
	open, quit *menuItem
	lines      []*menuItem
}

func newTrayIcon(onOpen func(tray.Target), onQuit func()) *trayIcon {
	return &trayIcon{onOpen: onOpen, onQuit: onQuit}
}

// build is called once the system's tray is ready.
func (t *trayIcon) build() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	setIcon(trayIcons[tray.IconPlain])
	t.open = newItem(func() { t.onOpen(tray.Target{}) })
	addSeparator()
	for i := range tray.MaxLines {
		line := newItem(func() { t.onOpen(t.targetOf(i)) })
		line.Hide()
		t.lines = append(t.lines, line)
	}
	addSeparator()
	t.quit = newItem(t.onQuit)
	t.draw()
}

func newItem(onClick func()) *menuItem {
	item := addMenuItem(tray.AppName, "")
	go func() {
		// The library drops a click when nobody is receiving.
		for range item.ClickedCh {
			go onClick()
		}
	}()
	return item
}

func (t *trayIcon) isBuilt() bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.open != nil
}

func (t *trayIcon) targetOf(line int) tray.Target {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.targets.Clicked(line, time.Now())
}

func (t *trayIcon) show(menu tray.Menu) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.wanted = menu
	if t.open != nil {
		t.draw()
	}
}

func (t *trayIcon) draw() {
	menu := t.wanted
	if reflect.DeepEqual(menu, t.drawn) {
		return
	}
	if menu.Icon != t.drawn.Icon {
		setIcon(trayIcons[menu.Icon])
	}
	setTooltip(menu.Tooltip)
	t.open.SetTitle(menu.Open)
	t.quit.SetTitle(menu.Quit)
	for i, item := range t.lines {
		switch {
		case i < len(menu.Lines):
			drawLine(item, menu.Lines[i])
		case i < len(t.drawn.Lines):
			item.Hide()
		}
	}
	t.drawn = menu
	t.targets.Draw(menu.Lines, time.Now())
}

func drawLine(item *menuItem, line tray.Line) {
	item.SetTitle(menuText(line.Label))
	if line.Target == (tray.Target{}) {
		item.Disable()
	} else {
		item.Enable()
	}
	item.Show()
}
