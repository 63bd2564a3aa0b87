package window

import (
	"context"
	"errors"
	"slices"

	"dsh-keeper/backend/internal/capability/doctor"
	"dsh-keeper/backend/internal/catalog"
)

// Doctor checks the home for damage and leftovers.
type Doctor struct{ shell *Shell }

// Findings runs the quick check.
func (d *Doctor) Findings() ([]catalog.Finding, error) {
	return withHome(d.shell, func(h *home) ([]catalog.Finding, error) { return h.service.Doctor.Check(h.ctx) })
}

// Checked tells how many logs the findings cover.
func (d *Doctor) Checked() (doctor.Checked, error) {
	return withHome(d.shell, func(h *home) (doctor.Checked, error) { return h.service.Doctor.Checked(h.ctx) })
}

// CheckDeep reads every log whole, after which the check gives their faults too. It says whether it got to the end.
func (d *Doctor) CheckDeep() (finished bool, err error) {
	return withHome(d.shell, func(h *home) (bool, error) {
		defer d.shell.stay()()
		ctx := h.checks.context()
		defer context.AfterFunc(h.ctx, h.checks.cancel)()
		findings, err := h.service.Doctor.CheckDeep(ctx, d.shell.progress("checking"))
		if errors.Is(err, context.Canceled) {
			return false, nil
		} else if err != nil {
			return false, err
		}
		// No file has changed, so the background check will not tell the tray.
		var damaged []string
		for _, finding := range findings {
			if finding.Kind == catalog.Damaged && finding.ID != nil {
				damaged = append(damaged, *finding.ID)
			}
		}
		_ = d.shell.tray.Load().Damaged(slices.Compact(damaged))
		return true, nil
	})
}

// Cancel stops the deep check, and no change.
func (d *Doctor) Cancel() { d.shell.current().checks.cancel() }
