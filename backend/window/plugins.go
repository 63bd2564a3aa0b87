package window

import (
	"context"

	"dsh-keeper/backend/internal/capability/takeover"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/keeper"
)

// Plugins imports the data of the community plugins.
type Plugins struct{ shell *Shell }

// Find gives what the community plugins have left in this home.
func (p *Plugins) Find() (takeover.Plugins, error) {
	return withHome(p.shell, func(h *home) (takeover.Plugins, error) { return h.service.Plugins.Find(h.ctx) })
}

// Import imports the named offers, and no others.
func (p *Plugins) Import(ids []string) (change.Plan, error) {
	return p.shell.runChange(func(ctx context.Context, service *keeper.Service, progress change.Progress) (change.Plan, error) {
		items, err := service.Plugins.Import(ctx, append([]string{}, ids...), progress)
		return change.Plan{Items: items}, err
	})
}
