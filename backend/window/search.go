package window

import "dsh-keeper/backend/keeper"

// Search finds conversations by their text.
type Search struct{ shell *Shell }

// Find runs until it has its result, or until Cancel is given the same ticket.
func (s *Search) Find(ticket int, request keeper.SearchRequest) (keeper.Found, error) {
	return withHome(s.shell, func(h *home) (keeper.Found, error) { return h.service.SearchWithTicket(h.ctx, ticket, request) })
}

// Cancel stops a search that the page no longer waits for.
func (s *Search) Cancel(ticket int) {
	if service := s.shell.current().service; service != nil {
		service.CancelSearch(ticket)
	}
}
