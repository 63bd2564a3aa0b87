package window

import (
	"context"
	"errors"
	"slices"

	"dsh-keeper/backend/keeper"
	"dsh-keeper/backend/tray"
)

// Doctor checks the home for damage and leftovers.
type Doctor struct{ shell *Shell }

// Findings runs the quick check.
func (d *Doctor) Findings() ([]keeper.Finding, error) { return Query(d.shell, (*keeper.Service).Check) }

// Checked tells how many logs the findings cover.
func (d *Doctor) Checked() (keeper.Checked, error) { return Query(d.shell, (*keeper.Service).Checked) }

// CheckDeep reads every log whole, after which the check gives their faults too. It says whether it got to the end.
func (d *Doctor) CheckDeep() (finished bool, err error) {
	return withHome(d.shell, func(h *home) (bool, error) {
		ctx := h.checks.context()
		defer context.AfterFunc(h.ctx, h.checks.cancel)()
		findings, err := h.service.CheckDeep(ctx, d.shell.progress("checking"))
		if errors.Is(err, context.Canceled) {
			return false, nil
		} else if err != nil {
			return false, err
		}
		// No file has changed, so the background check will not tell the tray.
		damage := slices.DeleteFunc(findings, func(finding keeper.Finding) bool { return finding.Kind != tray.Damaged })
		d.shell.updateStatus(h, func(status *tray.State) { status.SetDamage(damage) })
		d.shell.drawMenu()
		return true, nil
	})
}

// Cancel stops the deep check, and no change.
func (d *Doctor) Cancel() { d.shell.current().checks.cancel() }
