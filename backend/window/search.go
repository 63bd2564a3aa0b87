package window

import "dsh-keeper/backend/internal/capability/search"

// Search finds conversations by their text.
type Search struct{ shell *Shell }

// Find runs until it has its result, or until Cancel is given the same ticket.
func (s *Search) Find(ticket int, request search.Request) (search.Result, error) {
	return withHome(s.shell, func(h *home) (search.Result, error) { return h.service.Search.FindWithTicket(h.ctx, ticket, request) })
}

// Cancel stops a search that the page no longer waits for.
func (s *Search) Cancel(ticket int) {
	if service := s.shell.current().service; service != nil {
		service.Search.Cancel(ticket)
	}
}
