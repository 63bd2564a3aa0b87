package window

import (
	"context"

	"dsh-keeper/backend/internal/capability/disk"
)

// Disk shows where the home's space goes.
type Disk struct{ shell *Shell }

// Measure walks the whole home.
func (d *Disk) Measure() (disk.Report, error) { return scan(d.shell, (*disk.Service).Measure) }

// UnusedAttachments reads every log.
func (d *Disk) UnusedAttachments() (disk.Unused, error) {
	return scan(d.shell, func(service *disk.Service, ctx context.Context) (disk.Unused, error) {
		return service.UnusedAttachments(ctx, d.shell.progress("searching"))
	})
}

// OlderGenerations lists the conversations that have logs in older formats.
func (d *Disk) OlderGenerations() ([]*disk.Older, error) {
	return withHome(d.shell, func(h *home) ([]*disk.Older, error) { return h.service.Disk.OlderGenerations(h.ctx) })
}

// Cancel stops Measure and UnusedAttachments, and no change.
func (d *Disk) Cancel() { d.shell.current().scans.cancel() }

func scan[T any](s *Shell, work func(*disk.Service, context.Context) (T, error)) (T, error) {
	return withHome(s, func(h *home) (T, error) {
		ctx := h.scans.context()
		defer context.AfterFunc(h.ctx, h.scans.cancel)()
		return work(h.service.Disk, ctx)
	})
}
