package window

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/keeper"
)

// withHome runs work on the open home, which stays open until work returns.
func withHome[T any](s *Shell, work func(*home) (T, error)) (T, error) {
	<-s.started
	s.mutex.Lock()
	h := s.home
	h.users.Add(1)
	s.mutex.Unlock()
	defer h.users.Done()
	if h.problem != nil {
		var nothing T
		return nothing, h.problem
	}
	return work(h)
}

// Ask calls a method of the open home's service that gives a result.
func Ask[T any](s *Shell, method func(*keeper.Service, context.Context) (T, error)) (T, error) {
	return withHome(s, func(h *home) (T, error) { return method(h.service, h.ctx) })
}

// Do calls a method of the open home's service that gives none. It may write, so closing the home waits for it.
func Do(s *Shell, method func(*keeper.Service, context.Context) error) error {
	_, err := withHome(s, func(h *home) (struct{}, error) {
		defer s.refreshMenu(h)
		return struct{}{}, method(h.service, context.Background())
	})
	return err
}

// SetFavorite stars a conversation or takes its star away.
func (s *Shell) SetFavorite(id string, favorite bool) error {
	return Do(s, func(service *keeper.Service, ctx context.Context) error {
		return firstFailure(service.SetFavorite(ctx, []string{id}, favorite))
	})
}

// CancelQueued takes items out of the queue.
func (s *Shell) CancelQueued(items []string) error {
	return Do(s, func(service *keeper.Service, ctx context.Context) error {
		return firstFailure(service.CancelQueued(ctx, items))
	})
}

// firstFailure is for the calls of which the page shows no results, only an error.
func firstFailure(items []keeper.Item, err error) error {
	for _, item := range items {
		if err == nil && item.Status != keeper.StatusDone && item.Why != nil {
			err = item.Why
		}
	}
	return err
}

// SetSetting changes one setting.
func (s *Shell) SetSetting(key, value string) error {
	return Do(s, func(service *keeper.Service, ctx context.Context) error { return service.SetSetting(ctx, key, value) })
}

// ExportList writes these conversations as a table with captions in the window's language, and gives its path.
func (s *Shell) ExportList(ids []string) (string, error) {
	return withHome(s, func(h *home) (string, error) { return h.service.ExportList(h.ctx, ids, s.language()) })
}

// Reveal shows the home, a path inside it or an export in the file manager.
func (s *Shell) Reveal(path string) error {
	path = filepath.Clean(path)
	_, err := withHome(s, func(h *home) (struct{}, error) { return struct{}{}, mayReveal(h.path, path) })
	if _, exported := s.exported.Load(path); err != nil && !exported {
		return err
	}
	return s.reveal(path)
}

func (s *Shell) reveal(path string) error {
	if err := s.screen.Reveal(path); err != nil {
		return errors.Join(wording.New("window-no-file-manager", "path", path), err)
	}
	return nil
}

func mayReveal(home, path string) error {
	if path != home {
		if err := fsx.Confine(home, path); err != nil {
			return err
		}
	}
	_, err := os.Lstat(path)
	return err
}
