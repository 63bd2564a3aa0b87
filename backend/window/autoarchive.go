package window

import (
	"dsh-keeper/backend/internal/capability/autoarchive"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/keeper"
)

// AutoArchive reports on the scheduled cleanups.
type AutoArchive struct{ shell *Shell }

// Status gives the last and next run, and each conversation's eligibility.
func (a *AutoArchive) Status() (keeper.AutoArchive, error) {
	return Query(a.shell, (*keeper.Service).AutoArchive)
}

// History gives the last 30 runs.
func (a *AutoArchive) History() ([]keeper.Run, error) {
	return Query(a.shell, (*keeper.Service).History)
}

// PreviewRun records what a run would do, and changes nothing else.
func (a *AutoArchive) PreviewRun() (change.Plan, error) {
	return Query(a.shell, (*keeper.Service).PreviewRun)
}

// PreviewSchedule gives what the next run would take with a job switched on.
func (a *AutoArchive) PreviewSchedule(job string) (change.Plan, error) {
	return withHome(a.shell, func(h *home) (change.Plan, error) {
		return h.service.Preview(h.ctx, &autoarchive.Request{Job: job})
	})
}
