package window

import (
	"errors"
	"os"
	"slices"
	"time"

	"dsh-keeper/backend/internal/system/chime"
	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/keeper"
	"dsh-keeper/backend/tray"
)

// fadesAfter is how long the tray and the window list an ending. An error is more likely to need the user.
var fadesAfter = map[string]time.Duration{keeper.AlertFinished: time.Minute, keeper.AlertError: 10 * time.Minute}

// Alerts gives the waits, the oldest first, and then the endings that have not faded.
func (s *Shell) Alerts() []keeper.Alert {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return append(append([]keeper.Alert{}, s.status.Waiting...), s.status.Ended...)
}

// announce reads no list, so that an alert never waits for a large home.
func (s *Shell) announce(h *home, event keeper.Event) {
	alert := event.Alert
	if notification := s.record(h, event); notification != nil {
		s.notify(*notification)
		if err := s.sound(h, alert.Kind); err != nil {
			keeper.Log().Warn("cannot play a sound", "error", err)
		}
	} else {
		s.screen.Withdraw(alert.Key)
	}
	s.readWaiting(h)
	s.drawAlerts()
	if delay, fades := fadesAfter[alert.Kind]; fades {
		time.AfterFunc(delay, func() {
			s.forget(h, func(ended keeper.Alert) bool { return ended.Root == alert.Root && ended.At == alert.At })
		})
	}
}

func (s *Shell) sound(h *home, kind string) error {
	switch {
	case !h.service.Settings().AlertSound:
		return nil
	case kind == keeper.AlertFinished:
		return s.screen.Play(chime.Finished)
	}
	return s.screen.Play(chime.Attention)
}

// readWaiting also takes down the notification of a wait that left unresolved, because its kind was switched off.
func (s *Shell) readWaiting(h *home) {
	var gone []keeper.Alert
	s.updateStatus(h, func(status *tray.State) {
		waiting := h.service.Waiting()
		gone = slices.DeleteFunc(slices.Clone(status.Waiting), func(old keeper.Alert) bool {
			return slices.ContainsFunc(waiting, func(wait keeper.Alert) bool { return wait.Key == old.Key })
		})
		status.Waiting = waiting
	})
	s.withdraw(gone)
}

func (s *Shell) withdraw(waits []keeper.Alert) {
	for _, wait := range waits {
		s.screen.Withdraw(wait.Key)
	}
}

func (s *Shell) forget(h *home, matches func(keeper.Alert) bool) {
	if h.service != nil && h.ctx.Err() == nil {
		s.updateStatus(h, func(status *tray.State) { status.Forget(matches) })
		s.drawAlerts()
	}
}

func (s *Shell) drawAlerts() {
	s.screen.Emit("alerts")
	s.drawMenu()
}

// TestAlert shows a notification and, unless muted, plays the sound. Its error says which of them failed.
func (s *Shell) TestAlert() error {
	_, err := withHome(s, func(h *home) (struct{}, error) {
		err := s.screen.Notify(tray.TestNotification(s.language()))
		if err != nil {
			err = wording.New("window-no-notification").Because(err)
		}
		return struct{}{}, errors.Join(err, s.sound(h, keeper.AlertApproval))
	})
	return err
}

// Follow answers a click on the tray or a notification. An empty target only raises the window.
func (s *Shell) Follow(target tray.Target) {
	<-s.started
	id, prefersDSH := target.Conversation()
	if id == "" {
		s.showPanel(string(target))
		return
	}
	s.forget(s.current(), func(ended keeper.Alert) bool { return ended.Root == id })
	if !prefersDSH || !s.showInDSH(id) {
		s.toShow.Store(&id)
		s.screen.Raise()
		s.screen.Emit("show")
	}
}

func (s *Shell) showInDSH(id string) bool {
	url, err := withHome(s, func(h *home) (string, error) { return h.service.OpenInDSH(h.ctx, id) })
	if url != "" {
		s.screen.OpenURL(url)
	}
	return err == nil
}

// TakeConversation gives the conversation that the page is to show, once. A page that was still loading asks late.
func (s *Shell) TakeConversation() string {
	if id := s.toShow.Swap(nil); id != nil {
		return *id
	}
	return ""
}

// introduce tells DSH's page which program "Open in Keeper" starts, and in which language to offer it.
func (s *Shell) introduce(h *home) {
	executable, err := os.Executable()
	if h.service == nil || err != nil {
		return
	}
	language := s.Preferences().Language
	if language == followSystem {
		language = ""
	}
	h.service.SetWindow(executable, language)
}
