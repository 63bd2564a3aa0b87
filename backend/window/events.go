package window

import (
	"dsh-keeper/backend/internal/system/logbook"
	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/keeper"
	"dsh-keeper/backend/tray"
)

// serve runs a home's background work until the home closes.
func (s *Shell) serve(h *home) {
	s.refreshMenu(h)
	err := h.service.Serve(h.ctx, func(event keeper.Event) { s.handle(h, event) })
	if err != nil && h.ctx.Err() == nil {
		logbook.Log().Error("stopped watching the home", "error", err)
		language := s.language()
		s.notify(tray.Notification{
			Title: wording.New("notify-not-watching").In(language),
			Body:  wording.Of(err).In(language),
		})
	}
}

func (s *Shell) handle(h *home, event keeper.Event) {
	if h.ctx.Err() != nil {
		return
	}
	switch event.Kind {
	case keeper.EventReady:
	case keeper.EventQueueRunning:
		s.screen.Emit("queue")
	case keeper.EventAlert:
		s.showAlert(h, event)
	default:
		s.screen.Emit("changed")
		s.readOverview(h)
		s.readWaiting(h)
		notification := s.record(h, event)
		s.drawAlerts()
		if notification != nil {
			s.notify(*notification)
		}
	}
}

func (s *Shell) record(h *home, event keeper.Event) (notification *tray.Notification) {
	s.updateStatus(h, func(status *tray.State) { notification = status.Record(event, s.language()) })
	return notification
}

// notify only logs a failure: some desktops show no notifications, and the tray and the window say the same.
func (s *Shell) notify(notification tray.Notification) {
	if err := s.screen.Notify(notification); err != nil {
		logbook.Log().Warn("cannot show a notification", "error", err)
	}
}

func (s *Shell) refreshMenu(h *home) {
	s.readOverview(h)
	s.drawMenu()
}

// readOverview keeps the previous overview on failure. The page makes the same call and reports the error.
func (s *Shell) readOverview(h *home) {
	h.reading.Lock()
	defer h.reading.Unlock()
	if overview, err := h.service.Overview(h.ctx); err == nil {
		latest := h.service.Conversations.Latest(tray.MaxLatest)
		s.updateStatus(h, func(status *tray.State) { status.Overview, status.Latest = &overview, latest })
	}
}

// updateStatus ignores a home that has been switched away from.
func (s *Shell) updateStatus(h *home, update func(*tray.State)) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.home == h {
		update(&s.status)
	}
}

func (s *Shell) markPanelSeen(panel string) {
	if panel == tray.PanelFindings || panel == tray.PanelDoctor {
		s.updateStatus(s.current(), func(status *tray.State) { status.Unseen = false })
	}
}

func (s *Shell) drawMenu() {
	s.drawing.Lock()
	defer s.drawing.Unlock()
	s.mutex.Lock()
	status := s.status
	s.mutex.Unlock()
	s.screen.ShowMenu(status.Menu(s.language()))
}
