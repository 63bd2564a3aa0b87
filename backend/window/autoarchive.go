package window

import (
	"dsh-keeper/backend/internal/capability/autoarchive"
	"dsh-keeper/backend/internal/change"
)

// AutoArchive reports on the scheduled cleanups.
type AutoArchive struct{ shell *Shell }

// Status gives the last and next run, and each conversation's eligibility.
func (a *AutoArchive) Status() (autoarchive.Status, error) {
	return withHome(a.shell, func(h *home) (autoarchive.Status, error) { return h.service.AutoArchive.Status(h.ctx) })
}

// History gives the last 30 runs.
func (a *AutoArchive) History() ([]autoarchive.Run, error) {
	return withHome(a.shell, func(h *home) ([]autoarchive.Run, error) { return h.service.AutoArchive.History(h.ctx) })
}

// PreviewRun records what a run would do, and changes nothing else.
func (a *AutoArchive) PreviewRun() (change.Plan, error) {
	return withHome(a.shell, func(h *home) (change.Plan, error) {
		return h.service.Apply(h.ctx, &autoarchive.Request{PreviewOnly: true}, nil)
	})
}

// PreviewSchedule gives what the next run would take with a job switched on.
func (a *AutoArchive) PreviewSchedule(job string) (change.Plan, error) {
	return withHome(a.shell, func(h *home) (change.Plan, error) {
		return h.service.Preview(h.ctx, &autoarchive.Request{Job: job})
	})
}
