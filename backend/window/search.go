package window

import (
	"context"
	"io"
	"path/filepath"
	"time"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/keeper"
)

// Search runs until it has its result, or until CancelSearch is given the same ticket.
func (s *Shell) Search(ticket int, request keeper.SearchRequest) (keeper.Found, error) {
	return withHome(s, func(h *home) (keeper.Found, error) { return h.service.SearchWithTicket(h.ctx, ticket, request) })
}

// CancelSearch stops a search that the page no longer waits for.
func (s *Shell) CancelSearch(ticket int) {
	if service := s.current().service; service != nil {
		service.CancelSearch(ticket)
	}
}

// Usage adds up tokens and disk use.
func (s *Shell) Usage(request keeper.UsageRequest) (keeper.Usage, error) {
	return withHome(s, func(h *home) (keeper.Usage, error) { return h.service.Usage(h.ctx, request) })
}

// Prices gives the prices that the user entered.
func (s *Shell) Prices() (keeper.Prices, error) {
	return withHome(s, func(h *home) (keeper.Prices, error) { return h.service.Prices() })
}

// SavePrices replaces them all.
func (s *Shell) SavePrices(entered keeper.Prices) error {
	return Do(s, func(service *keeper.Service, ctx context.Context) error {
		return service.EditPrices(ctx, func(prices *keeper.Prices) error {
			*prices = entered
			return nil
		})
	})
}

// PickUsageFile asks where to write a report, and gives "" when the user cancels.
func (s *Shell) PickUsageFile() (string, error) {
	return s.pickSaveFile("usage-save", time.Now().Format("dsh-usage-2006-01-02.csv"), "csv")
}

// ExportUsage writes a whole report, or its disk use, as CSV. Afterwards Reveal may show the file.
func (s *Shell) ExportUsage(request keeper.UsageRequest, disk bool, path string) error {
	request.Hasty = false
	usage, err := s.Usage(request)
	if err != nil {
		return err
	}
	write := usage.WriteCSV
	if disk {
		write = usage.WriteDiskCSV
	}
	if err := fsx.WriteStream(path, func(out io.Writer) error { return write(out, s.language()) }); err != nil {
		return err
	}
	s.exported.Store(filepath.Clean(path), true)
	return nil
}
