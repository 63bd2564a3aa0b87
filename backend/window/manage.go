package window

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/keeper"
)

// Mark stars, unstars, locks or unlocks conversations, and gives a result for each.
func (s *Shell) Mark(action string, ids []string) (keeper.Plan, error) {
	return s.change(func(ctx context.Context, service *keeper.Service) (plan keeper.Plan, err error) {
		switch action {
		case "favorite", "unfavorite":
			plan.Items, err = service.SetFavorite(ctx, ids, action == "favorite")
		case "lock", "unlock":
			plan.Items, err = service.SetLocked(ctx, ids, action == "lock")
		default:
			err = wording.New("window-unknown-mark", "action", action)
		}
		return plan, err
	})
}

// Export writes a zip. Afterwards Reveal may show it, though it lies outside the home.
func (s *Shell) Export(request keeper.ExportRequest) (keeper.Plan, error) {
	return s.change(func(ctx context.Context, service *keeper.Service) (keeper.Plan, error) {
		plan, err := service.Export(ctx, request, s.progress("changing"))
		if err == nil {
			s.exported.Store(filepath.Clean(request.Out), true)
		}
		return plan, err
	})
}

// SuggestExport gives a path for a new zip in the user's folder.
func SuggestExport() (string, error) {
	folder, err := os.UserHomeDir()
	return filepath.Join(folder, time.Now().Format("dsh-conversations-2006-01-02-150405.zip")), err
}
