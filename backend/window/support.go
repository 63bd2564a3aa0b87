package window

import (
	"context"

	"dsh-keeper/backend/keeper"
	"dsh-keeper/backend/tray"
)

const logLinesShown = 300

// SelfTest recycles a scratch file, sends a notification and pings the bridge.
func (s *Shell) SelfTest() ([]keeper.Item, error) {
	notify := func() error { return s.screen.Notify(tray.TestNotification(s.language())) }
	return withHome(s, func(h *home) ([]keeper.Item, error) { return h.service.SelfTest(context.Background(), notify), nil })
}

// ReadLog gives the end of Keeper's log.
func ReadLog() (keeper.LogTail, error) { return keeper.ReadLog(logLinesShown) }

// RevealLog shows the log's file in the file manager.
func (s *Shell) RevealLog() error {
	<-s.started
	tail, err := keeper.ReadLog(0)
	if err != nil {
		return err
	}
	return s.reveal(tail.Path)
}
