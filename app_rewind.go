package main

import (
	"context"

	"dsh-keeper/backend/keeper"
	"dsh-keeper/backend/window"
)

// PreviewRewind plans an undo, a withdrawal or a resend, with each file's diff. Confirm carries it out.
func (a *App) PreviewRewind(request keeper.Request) (keeper.RewindPreview, error) {
	return window.Ask(a.shell, func(service *keeper.Service, ctx context.Context) (keeper.RewindPreview, error) {
		return service.PreviewRewind(ctx, request)
	})
}
