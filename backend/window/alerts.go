package window

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"dsh-keeper/backend/internal/capability/alerts"
	"dsh-keeper/backend/internal/system/chime"
	"dsh-keeper/backend/internal/system/logbook"
	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/keeper"
	"dsh-keeper/backend/tray"
)

// Alerts tells which conversations wait for the user or have just ended.
type Alerts struct{ shell *Shell }

// List gives the conversations that wait for the user, the oldest first, and then the turns that ended recently.
func (a *Alerts) List() []alerts.Alert {
	a.shell.mutex.Lock()
	defer a.shell.mutex.Unlock()
	return append(append([]alerts.Alert{}, a.shell.status.Waiting...), a.shell.status.Ended...)
}

// Open shows a conversation in DSH where the bridge can, and otherwise in Keeper.
func (a *Alerts) Open(id string) { a.shell.Follow(tray.InDSH(id)) }

// TakeConversation gives the conversation that the page is to show, once. It is kept because a page that is loading misses events.
func (a *Alerts) TakeConversation() string {
	if id := a.shell.toShow.Swap(nil); id != nil {
		return *id
	}
	return ""
}

// Test shows a notification and, unless muted, plays the sound. Its error says which of them failed.
func (a *Alerts) Test() error {
	_, err := withHome(a.shell, func(h *home) (struct{}, error) {
		err := a.shell.screen.Notify(tray.TestNotification(a.shell.language()))
		if err != nil {
			err = wording.New("window-no-notification").Because(err)
		}
		return struct{}{}, errors.Join(err, a.shell.sound(h, alerts.Approval))
	})
	return err
}

// DismissWarnings hides the warnings about features that a DSH update has stopped.
func (a *Alerts) DismissWarnings() error {
	return Update(a.shell, func(service *keeper.Service, ctx context.Context) error { return service.Bridge.DismissWarnings(ctx) })
}

// listedFor is how long the tray and the window list an ended turn. An error is more likely to need the user.
var listedFor = map[string]time.Duration{alerts.Finished: time.Minute, alerts.Error: 10 * time.Minute}

// showAlert does not read the conversation list, which would delay the alert in a large home.
func (s *Shell) showAlert(h *home, event keeper.Event) {
	alert := event.Alert
	if notification := s.record(h, event); notification != nil {
		s.notify(*notification)
		if err := s.sound(h, alert.Kind); err != nil {
			logbook.Log().Warn("cannot play a sound", "error", err)
		}
	} else {
		s.screen.Withdraw(alert.Key)
	}
	s.readWaiting(h)
	s.drawAlerts()
	if delay, expires := listedFor[alert.Kind]; expires {
		time.AfterFunc(delay, func() {
			s.forget(h, func(ended alerts.Alert) bool { return ended.Root == alert.Root && ended.At == alert.At })
		})
	}
}

func (s *Shell) sound(h *home, kind string) error {
	switch {
	case !h.service.Settings.Get().AlertSound:
		return nil
	case kind == alerts.Finished:
		return s.screen.Play(chime.Finished)
	}
	return s.screen.Play(chime.Attention)
}

// readWaiting also removes the notification of an unanswered alert whose kind was switched off.
func (s *Shell) readWaiting(h *home) {
	var gone []alerts.Alert
	s.updateStatus(h, func(status *tray.State) {
		waiting := h.service.Alerts.Waiting()
		gone = slices.DeleteFunc(slices.Clone(status.Waiting), func(old alerts.Alert) bool {
			return slices.ContainsFunc(waiting, func(wait alerts.Alert) bool { return wait.Key == old.Key })
		})
		status.Waiting = waiting
	})
	s.withdraw(gone)
}

func (s *Shell) withdraw(waits []alerts.Alert) {
	for _, wait := range waits {
		s.screen.Withdraw(wait.Key)
	}
}

func (s *Shell) forget(h *home, matches func(alerts.Alert) bool) {
	if h.service != nil && h.ctx.Err() == nil {
		s.updateStatus(h, func(status *tray.State) { status.Forget(matches) })
		s.drawAlerts()
	}
}

func (s *Shell) drawAlerts() {
	s.screen.Emit("alerts")
	s.drawMenu()
}

// Follow answers a click on the tray or a notification. An empty target only raises the window.
func (s *Shell) Follow(target tray.Target) {
	<-s.started
	id, prefersDSH := target.Conversation()
	if id == "" {
		s.showPanel(string(target))
		return
	}
	s.forget(s.current(), func(ended alerts.Alert) bool { return ended.Root == id })
	if !prefersDSH || !s.showInDSH(id) {
		s.toShow.Store(&id)
		s.screen.Raise()
		s.screen.Emit("show")
	}
}

func (s *Shell) showInDSH(id string) bool {
	url, err := withHome(s, func(h *home) (string, error) { return h.service.Bridge.OpenInDSH(h.ctx, id) })
	if url != "" {
		s.screen.OpenURL(url)
	}
	return err == nil
}

// registerWithBridge tells DSH's page which program "Open in Keeper" starts, and in which language to offer it.
func (s *Shell) registerWithBridge(h *home) {
	executable, err := os.Executable()
	if h.service == nil || err != nil {
		return
	}
	language := s.Preferences().Language
	if language == followSystem {
		language = ""
	}
	h.service.Bridge.SetWindow(executable, language)
}
