package window

import (
	"context"
	"errors"
	"slices"

	"dsh-keeper/backend/keeper"
	"dsh-keeper/backend/tray"
)

// CheckDeep reads every log whole, after which the check gives their faults too. It says whether it got to the end.
func (s *Shell) CheckDeep() (finished bool, err error) {
	return withHome(s, func(h *home) (bool, error) {
		ctx := h.checks.join()
		defer context.AfterFunc(h.ctx, h.checks.cancel)()
		findings, err := h.service.CheckDeep(ctx, s.progress("checking"))
		if errors.Is(err, context.Canceled) {
			return false, nil
		} else if err != nil {
			return false, err
		}
		// No file has changed, so the background check will not tell the tray.
		damage := slices.DeleteFunc(findings, func(finding keeper.Finding) bool { return finding.Kind != tray.Damaged })
		s.updateStatus(h, func(status *tray.State) { status.SetDamage(damage) })
		s.drawMenu()
		return true, nil
	})
}

// CancelCheck stops the deep check, and no change.
func (s *Shell) CancelCheck() { s.current().checks.cancel() }
