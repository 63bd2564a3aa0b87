package window

import (
	"context"
	"io"
	"path/filepath"
	"time"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/keeper"
)

// Usage reports tokens, cost and disk use.
type Usage struct{ shell *Shell }

// Report adds up tokens and disk use.
func (u *Usage) Report(request keeper.UsageRequest) (keeper.Usage, error) {
	return withHome(u.shell, func(h *home) (keeper.Usage, error) { return h.service.Usage(h.ctx, request) })
}

// Prices gives the prices that the user entered.
func (u *Usage) Prices() (keeper.Prices, error) {
	return withHome(u.shell, func(h *home) (keeper.Prices, error) { return h.service.Prices() })
}

// SavePrices replaces them all.
func (u *Usage) SavePrices(entered keeper.Prices) error {
	return Update(u.shell, func(service *keeper.Service, ctx context.Context) error {
		return service.EditPrices(ctx, func(prices *keeper.Prices) error {
			*prices = entered
			return nil
		})
	})
}

// PickExportPath asks where to write a report, and gives "" when the user cancels.
func (u *Usage) PickExportPath() (string, error) {
	return u.shell.pickSaveFile("usage-save", time.Now().Format("dsh-usage-2006-01-02.csv"), "csv")
}

// Export writes a whole report, or its disk use, as CSV. Afterwards Reveal may show the file.
func (u *Usage) Export(request keeper.UsageRequest, disk bool, path string) error {
	request.Hasty = false
	usage, err := u.Report(request)
	if err != nil {
		return err
	}
	write := usage.WriteCSV
	if disk {
		write = usage.WriteDiskCSV
	}
	if err := fsx.WriteStream(path, func(out io.Writer) error { return write(out, u.shell.language()) }); err != nil {
		return err
	}
	u.shell.exported.Store(filepath.Clean(path), true)
	return nil
}
