package window

import "dsh-keeper/backend/keeper"

// PreviewSchedule gives what the next run would take with a job switched on.
func (s *Shell) PreviewSchedule(job string) (keeper.Plan, error) {
	return withHome(s, func(h *home) (keeper.Plan, error) {
		return h.service.Preview(h.ctx, keeper.Request{Action: keeper.ActionAutoArchive, Kind: job})
	})
}
