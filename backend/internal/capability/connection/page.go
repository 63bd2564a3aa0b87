package connection

import (
	"cmp"
	"context"
	"slices"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/system/programs"
	"dsh-keeper/backend/internal/wording"
)

// SetWindow makes this program the one that DSH's page starts.
func (s *Service) SetWindow(executable string) {
	s.executable.Store(&executable)
	s.Catalog.Invalidate()
}

// TellPage brings what DSH's page shows of Keeper up to date. It only decorates, so a failure waits for the next change.
func (s *Service) TellPage(ctx context.Context) {
	if installed, _ := bridge.Inspect(s.Layout()); installed == bridge.Absent {
		return
	}
	view, err := s.Catalog.View(ctx)
	if err != nil {
		return
	}
	entries, _, _ := s.CountBin(ctx)
	page := bridge.PageState{
		HideUngrouped: view.Settings.HideUngrouped, Muted: !view.Settings.AlertSound, BinEntries: entries,
		Executable: bridge.ReadPageState(s.Layout()).Executable,
	}
	if own := s.executable.Load(); own != nil {
		page.Executable = *own
	} else if !fsx.Exists(page.Executable) {
		page.Executable, _ = programs.Main()
	}
	for _, c := range view.Conversations {
		if c.Favorite {
			page.Favorites = append(page.Favorites, c.ID)
		}
		if c.Locked {
			page.Locked = append(page.Locked, c.ID)
		}
	}
	_ = bridge.WritePageState(s.Layout(), page)
}

// TellPageOfBin is TellPage for after a change. It reads the home again only if the bin's count has changed.
func (s *Service) TellPageOfBin(ctx context.Context) {
	if last := bridge.ReadPageState(s.Layout()); last.Executable != "" {
		if entries, _, _ := s.CountBin(ctx); entries != last.BinEntries {
			s.TellPage(ctx)
		}
	}
}

// RaiseURL gives the address that brings DSH's window to the front, if it has one of its own.
func (s *Service) RaiseURL(ctx context.Context) (url string) {
	for _, client := range bridge.Find(ctx, s.Layout()) {
		url = cmp.Or(url, client.RaiseURL())
	}
	return url
}

// OpenInDSH has DSH's page show a conversation, or a subagent's top one. The caller opens the URL, if there is one, to
// raise DSH. With an error, DSH could not be made to show it.
func (s *Service) OpenInDSH(ctx context.Context, id string) (url string, err error) {
	if view := s.Catalog.Last(); view != nil && view.Find(id) != nil {
		id = view.Find(id).Root().ID
	}
	clients := bridge.Find(ctx, s.Layout())
	// Of several DSH processes, the one that has it in memory is the one that waits.
	if at := slices.IndexFunc(clients, func(client *bridge.Client) bool { _, resident := client.Resident[id]; return resident }); at >= 0 {
		clients = clients[at : at+1]
	}
	for _, client := range clients {
		var opened bridge.Opened
		if opened, err = client.Open(ctx, id); err == nil && (opened.Navigated || opened.URL != "") {
			return opened.URL, nil
		}
	}
	return "", cmp.Or(err, error(wording.New("connect-needed")))
}
