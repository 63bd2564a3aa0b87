package tray

import (
	"errors"
	"slices"
	"time"

	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/internal/capability/alerts"
	"dsh-keeper/backend/internal/system/chime"
	"dsh-keeper/backend/internal/system/logbook"
	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/keeper"
)

// serve runs a home's background work until the home closes.
func (t *Tray) serve(h *home) {
	h.service.Catalog.OnReading(Throttled(func(done, total int) {
		t.update(h, func() { t.status.Reading = Progress{done, total} })
	}))
	t.readOverview(h)
	t.drawMenu()
	err := h.service.Serve(h.ctx, func(event keeper.Event) { t.handle(h, event) })
	if err != nil && h.ctx.Err() == nil {
		logbook.Log().Error("stopped watching the home", "error", err)
		language := t.language()
		t.notify(Notification{Title: wording.New("notify-not-watching").In(language), Body: wording.Of(err).In(language)})
	}
}

func (t *Tray) handle(h *home, event keeper.Event) {
	if h.ctx.Err() != nil {
		return
	}
	switch event.Kind {
	case keeper.EventReady:
	case keeper.EventQueueRunning:
		queue, _ := h.service.Queue()
		t.update(h, func() { t.status.Queue = queue.Running })
	case keeper.EventAlert:
		t.showAlert(h, event)
	default:
		t.readOverview(h)
		t.readWaiting(h)
		notification := t.record(h, event)
		t.drawMenu()
		if notification != nil {
			t.notify(*notification)
		}
	}
}

// update ignores a home that has been switched away from.
func (t *Tray) update(h *home, change func()) {
	t.publish(func() {
		if t.home == h {
			change()
			t.status.Alerts = slices.Concat(t.state.Waiting, t.state.Ended)
		}
	})
}

func (t *Tray) record(h *home, event keeper.Event) (notification *Notification) {
	t.update(h, func() { notification = t.state.Record(event, t.preferences.ShownLanguage()) })
	return notification
}

// notify only logs a failure: some desktops show no notifications, and the tray and the window say the same.
func (t *Tray) notify(notification Notification) {
	if err := t.desktop.Notify(notification); err != nil {
		logbook.Log().Warn("cannot show a notification", "error", err)
	}
}

// readOverview keeps the previous overview on failure. The page makes the same call and reports the error.
func (t *Tray) readOverview(h *home) {
	if overview, err := h.service.Overview.Read(h.ctx); err == nil {
		latest := h.service.Conversations.Latest(MaxLatest)
		t.update(h, func() {
			t.state.Overview, t.state.Latest, t.status.Queue = &overview, latest, overview.Queue.Running
			t.status.Changes++
		})
	}
}

// learnDamage reads the logs in which the window's deep check found damage, which the quick check would not see.
func (t *Tray) learnDamage(ids []string) {
	h := t.current()
	if h.service == nil {
		return
	}
	if damage, err := h.service.Doctor.CheckWhole(h.ctx, ids); err == nil {
		t.update(h, func() {
			t.state.SetDamage(damage)
			t.status.Damaged = ids
		})
		t.drawMenu()
	}
}

func (t *Tray) markSeen(panel string) {
	if panel == PanelFindings.Panel || panel == PanelDoctor.Panel {
		t.update(t.current(), func() { t.state.Unseen = false })
		t.drawMenu()
	}
}

func (t *Tray) drawMenu() {
	t.drawing.Lock()
	defer t.drawing.Unlock()
	t.mutex.Lock()
	state := t.state
	t.mutex.Unlock()
	t.desktop.ShowMenu(state.Menu(t.language()))
}

// listedFor is how long the tray and the window list an ended turn. An error is more likely to need the user.
var listedFor = map[string]time.Duration{alerts.Finished: time.Minute, alerts.Error: 10 * time.Minute}

// showAlert does not read the conversation list, which would delay the alert in a large home.
func (t *Tray) showAlert(h *home, event keeper.Event) {
	alert := event.Alert
	// Settings that cannot be read may say to hide it.
	settings, err := h.service.Settings.Read()
	t.update(h, func() { t.state.HidesText = err != nil || !settings.AlertText })
	if notification := t.record(h, event); notification != nil {
		t.notify(*notification)
		if err := t.sound(h, alert.Kind); err != nil {
			logbook.Log().Warn("cannot play a sound", "error", err)
		}
	} else {
		t.desktop.Withdraw(alert.Key)
	}
	t.readWaiting(h)
	t.drawMenu()
	if delay, expires := listedFor[alert.Kind]; expires {
		time.AfterFunc(delay, func() {
			t.forget(h, func(ended alerts.Alert) bool { return ended.Root == alert.Root && ended.At == alert.At })
		})
	}
}

// testAlertFor answers DSH's page. After a failure it opens Settings, whose own test gives the reason.
func (t *Tray) testAlertFor(launch cli.Launch) {
	if launch.Target.TestAlert && t.testAlert(true) != nil {
		t.show(PanelSettings)
	}
}

// testAlert shows a notification and may play the sound. Its error says which of them failed.
func (t *Tray) testAlert(withSound bool) error {
	err := t.desktop.Notify(TestNotification(t.language()))
	if !withSound {
		return err
	}
	if err != nil {
		err = wording.New("window-no-notification").Because(err)
	}
	return errors.Join(err, t.sound(t.current(), alerts.Approval))
}

func (t *Tray) sound(h *home, kind string) error {
	switch {
	case h.service == nil || !h.service.Settings.Get().AlertSound:
		return nil
	case kind == alerts.Finished:
		return t.desktop.Play(chime.Finished)
	}
	return t.desktop.Play(chime.Attention)
}

// readWaiting also removes the notification of an unanswered alert whose kind was switched off.
func (t *Tray) readWaiting(h *home) {
	var gone []alerts.Alert
	t.update(h, func() {
		waiting := h.service.Alerts.Waiting()
		gone = slices.DeleteFunc(slices.Clone(t.state.Waiting), func(old alerts.Alert) bool {
			return slices.ContainsFunc(waiting, func(wait alerts.Alert) bool { return wait.Key == old.Key })
		})
		t.state.Waiting = waiting
	})
	t.withdraw(gone)
}

func (t *Tray) withdrawAll() {
	t.mutex.Lock()
	waits := t.state.Waiting
	t.mutex.Unlock()
	t.withdraw(waits)
}

func (t *Tray) withdraw(waits []alerts.Alert) {
	for _, wait := range waits {
		t.desktop.Withdraw(wait.Key)
	}
}

func (t *Tray) forgetEnded(id string) {
	t.forget(t.current(), func(ended alerts.Alert) bool { return ended.Root == id })
}

func (t *Tray) forget(h *home, matches func(alerts.Alert) bool) {
	if h.service != nil && h.ctx.Err() == nil {
		t.update(h, func() { t.state.Forget(matches) })
		t.drawMenu()
	}
}
