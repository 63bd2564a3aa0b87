package window

import (
	"context"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/system/logbook"
	"dsh-keeper/backend/internal/wording"
)

// Support has the self-test and Keeper's log.
type Support struct{ shell *Shell }

// TestResult is one item of the self-test.
type TestResult struct {
	change.Result
	// Detail is the system's own error text, which is untranslated and only useful in a bug report.
	Detail string `json:"detail"`
}

const errUnexpected wording.Kind = "unexpected"

// SelfTest recycles a scratch file, sends a notification and pings the bridge.
func (s *Support) SelfTest() ([]TestResult, error) {
	notify := func() error { return s.shell.tray.Load().TestAlert(false) }
	return withHome(s.shell, func(h *home) ([]TestResult, error) {
		return jsonx.List(h.service.SelfTest.Run(context.Background(), notify), func(item change.Result) TestResult {
			if item.Why != nil && item.Why.Cause.Is(errUnexpected) {
				return TestResult{item, item.Why.Cause.Values["detail"]}
			}
			return TestResult{Result: item}
		}), nil
	})
}

// Log gives the end of Keeper's log.
func (s *Support) Log() (logbook.Excerpt, error) { return logbook.Read(logLinesShown) }

// RevealLog shows the log's file in the file manager.
func (s *Support) RevealLog() error {
	<-s.shell.started
	tail, err := logbook.Read(0)
	if err != nil {
		return err
	}
	return s.shell.reveal(tail.Path)
}

const logLinesShown = 300
