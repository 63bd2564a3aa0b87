package main

import "dsh-keeper/backend/keeper"

// Search finds conversations by what was said in them. The ticket is the page's own number for this search.
func (a *App) Search(ticket int, request keeper.SearchRequest) (keeper.Found, error) {
	return a.shell.Search(ticket, request)
}

// CancelSearch stops the search with this ticket.
func (a *App) CancelSearch(ticket int) { a.shell.CancelSearch(ticket) }

// Usage adds up tokens and disk use.
func (a *App) Usage(request keeper.UsageRequest) (keeper.Usage, error) { return a.shell.Usage(request) }

// Prices gives the prices that the user entered.
func (a *App) Prices() (keeper.Prices, error) { return a.shell.Prices() }

// SavePrices replaces them all.
func (a *App) SavePrices(prices keeper.Prices) error { return a.shell.SavePrices(prices) }

// PickUsageFile asks where to write a report, and gives "" when the user cancels.
func (a *App) PickUsageFile() (string, error) { return a.shell.PickUsageFile() }

// ExportUsage writes a report, or its disk use, as CSV.
func (a *App) ExportUsage(request keeper.UsageRequest, disk bool, path string) error {
	return a.shell.ExportUsage(request, disk, path)
}
