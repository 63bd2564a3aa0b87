package window

import (
	"context"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/keeper"
)

// Plugins imports the data of the community plugins.
type Plugins struct{ shell *Shell }

// Find gives what the community plugins have left in this home.
func (p *Plugins) Find() (keeper.Plugins, error) { return Query(p.shell, (*keeper.Service).Plugins) }

// Import imports the named offers, and no others.
func (p *Plugins) Import(ids []string) (change.Plan, error) {
	return p.shell.runChange(func(ctx context.Context, service *keeper.Service, progress keeper.Progress) (change.Plan, error) {
		items, err := service.ImportFromPlugins(ctx, append([]string{}, ids...), progress)
		return change.Plan{Items: items}, err
	})
}
