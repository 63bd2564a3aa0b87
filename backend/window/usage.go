package window

import (
	"context"
	"io"
	"path/filepath"
	"time"

	"dsh-keeper/backend/internal/capability/usage"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/keeper"
)

// Usage reports tokens, cost and disk use.
type Usage struct{ shell *Shell }

// Report adds up tokens and disk use.
func (u *Usage) Report(request usage.Request) (usage.Report, error) {
	return withHome(u.shell, func(h *home) (usage.Report, error) { return h.service.Usage.Report(h.ctx, request) })
}

// Prices gives the prices that the user entered.
func (u *Usage) Prices() (state.Prices, error) {
	return withHome(u.shell, func(h *home) (state.Prices, error) { return h.service.Usage.Prices() })
}

// SavePrices stores what the user changed since the dialog opened.
func (u *Usage) SavePrices(opened, entered state.Prices) error {
	return Update(u.shell, func(service *keeper.Service, ctx context.Context) error {
		return service.Usage.EditPrices(ctx, func(prices *state.Prices) error { return prices.Merge(opened, entered) })
	})
}

// PickExportPath asks where to write a report, and gives "" when the user cancels.
func (u *Usage) PickExportPath() (string, error) {
	return u.shell.pickSaveFile("usage-save", time.Now().Format("dsh-usage-2006-01-02.csv"), "csv")
}

// Export writes a whole report, or its disk use, as CSV. Afterwards Reveal may show the file.
func (u *Usage) Export(request usage.Request, disk bool, path string) error {
	defer u.shell.stay()()
	request.NoWait = false
	usage, err := u.Report(request)
	if err != nil {
		return err
	}
	write := usage.WriteCSV
	if disk {
		write = usage.WriteDiskCSV
	}
	_, err = withHome(u.shell, func(h *home) (struct{}, error) {
		return struct{}{}, h.service.Layout().Writer.WriteStream(path, func(out io.Writer) error { return write(out, u.shell.language()) })
	})
	if err == nil {
		u.shell.exported.Store(filepath.Clean(path), true)
	}
	return err
}
