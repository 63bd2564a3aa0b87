package window

import (
	"context"

	"dsh-keeper/backend/keeper"
)

// ImportFromPlugins imports the named offers, and no others.
func (s *Shell) ImportFromPlugins(ids []string) (keeper.Plan, error) {
	return s.change(func(ctx context.Context, service *keeper.Service) (keeper.Plan, error) {
		items, err := service.ImportFromPlugins(ctx, append([]string{}, ids...), s.progress("changing"))
		return keeper.Plan{Items: items}, err
	})
}
