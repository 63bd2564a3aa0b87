package window

import (
	"context"
	"errors"

	"dsh-keeper/backend/internal/capability/startup"
	"dsh-keeper/backend/internal/dsh/boot"
)

// Starting has restore points, the plugins' switches and the trial start of DSH.
type Starting struct{ shell *Shell }

// Points lists the restore points, the latest first.
func (s *Starting) Points() ([]startup.Point, error) {
	return withHome(s.shell, func(h *home) ([]startup.Point, error) { return h.service.Startup.Points() })
}

// Since compares the configuration with a restore point.
func (s *Starting) Since(id string) (startup.Difference, error) {
	return withHome(s.shell, func(h *home) (startup.Difference, error) { return h.service.Startup.Since(id) })
}

// Plugins lists those that can be switched off and on.
func (s *Starting) Plugins() ([]boot.Plugin, error) {
	return withHome(s.shell, func(h *home) ([]boot.Plugin, error) { return h.service.Startup.Plugins(h.ctx) })
}

// Try starts DSH on a copy. LastTrial then has the result, unless it was cancelled.
func (s *Starting) Try(request startup.TrialRequest) error {
	_, err := withHome(s.shell, func(h *home) (*startup.Trial, error) {
		defer s.shell.stay()()
		ctx := h.trials.context()
		defer context.AfterFunc(h.ctx, h.trials.cancel)()
		return h.service.Startup.Try(ctx, request, s.shell.progress("starting"))
	})
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// LastTrial is null once the configuration has changed.
func (s *Starting) LastTrial() (*startup.Trial, error) {
	return withHome(s.shell, func(h *home) (*startup.Trial, error) { return h.service.Startup.LastTrial(), nil })
}

// Cancel ends the trial.
func (s *Starting) Cancel() { s.shell.current().trials.cancel() }
