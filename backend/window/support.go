package window

import (
	"context"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/keeper"
	"dsh-keeper/backend/tray"
)

// Support has the self-test and Keeper's log.
type Support struct{ shell *Shell }

// SelfTest recycles a scratch file, sends a notification and pings the bridge.
func (s *Support) SelfTest() ([]change.Result, error) {
	notify := func() error { return s.shell.screen.Notify(tray.TestNotification(s.shell.language())) }
	return withHome(s.shell, func(h *home) ([]change.Result, error) { return h.service.SelfTest(context.Background(), notify), nil })
}

// Log gives the end of Keeper's log.
func (s *Support) Log() (keeper.LogTail, error) { return keeper.ReadLog(logLinesShown) }

// RevealLog shows the log's file in the file manager.
func (s *Support) RevealLog() error {
	<-s.shell.started
	tail, err := keeper.ReadLog(0)
	if err != nil {
		return err
	}
	return s.shell.reveal(tail.Path)
}

const logLinesShown = 300
