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

// window is what DSH's page needs to know of Keeper's window.
type window struct{ executable, language string }

// SetWindow makes this program the one that "Open in Keeper" starts. An empty language follows DSH's own.
func (s *Service) SetWindow(executable, language string) {
	s.window.Store(&window{executable, language})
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
	last := bridge.ReadPageState(s.Layout())
	page := bridge.PageState{HideUngrouped: view.Settings.HideUngrouped, Language: last.Language, Executable: last.Executable}
	if own := s.window.Load(); own != nil {
		page.Executable, page.Language = own.executable, own.language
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
