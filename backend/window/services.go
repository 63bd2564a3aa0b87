package window

import (
	"context"
	"encoding/json"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/system/logbook"
	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/keeper"
)

// Services gives the objects that Wails binds, one for each subject. The page can call all their exported methods.
func (s *Shell) Services() []any {
	return []any{
		&Alerts{s}, &AutoArchive{s}, &Backups{s}, &Changes{s}, &Conversations{s}, &Desktop{s}, &Doctor{s}, &Homes{s}, &Plugins{s},
		&History{s}, &Resume{s}, &Search{s}, &Settings{s}, &Starting{s}, &Support{s}, &Transfer{s}, &Uninstall{s}, &Usage{s}, &Viewer{s},
		&Disk{s},
	}
}

// withHome runs work on the open home, which stays open until work returns.
func withHome[T any](s *Shell, work func(*home) (T, error)) (T, error) {
	<-s.started
	s.mutex.Lock()
	h := s.home
	h.users.Add(1)
	s.mutex.Unlock()
	defer h.users.Done()
	if h.Problem != nil {
		var nothing T
		return nothing, h.Problem
	}
	return work(h)
}

// Update writes to the open home and tells the tray. Closing the home waits for it.
func Update(s *Shell, method func(*keeper.Service, context.Context) error) error {
	_, err := withHome(s, func(h *home) (struct{}, error) {
		defer s.stay()()
		defer s.rereadInTray()
		return struct{}{}, method(h.service, context.Background())
	})
	return err
}

// runChange runs a change that the user can cancel, and reports its progress to the page.
func (s *Shell) runChange(run func(context.Context, *keeper.Service, change.Progress) (change.Plan, error)) (change.Plan, error) {
	return withHome(s, func(h *home) (change.Plan, error) {
		defer s.stay()()
		defer s.rereadInTray()
		return run(h.changes.context(), h.service, s.progress("changing"))
	})
}

func (s *Shell) pickSaveFile(titleCode, name, extension string) (string, error) {
	<-s.started
	return s.screen.PickSaveFile(wording.New(titleCode).In(s.language()), name, extension)
}

// FormatError logs a failed call and gives its Reason as JSON text, because Wails turns an object into "[object Object]".
func FormatError(err error) any {
	logbook.Log().Warn("call failed", "error", err)
	text, _ := json.Marshal(wording.Of(err))
	return string(text)
}
