package remove

import (
	"context"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/store/bin"
)

// Purge destroys the named entries of Keeper's bin.
func Purge(_ context.Context, scene *change.Scene, request change.Request) ([]*change.Item, error) {
	return scene.SelectEntries(request, func(item *change.Item, entry *bin.Entry) {
		item.Refuse(scene.GuardAwaited(entry), scene.GuardSetAside(entry))
		item.Steps.AnyState, item.Steps.To = true, change.ToPermanent
	})
}

// SendOn passes the named entries to the system's bin.
func SendOn(_ context.Context, scene *change.Scene, request change.Request) ([]*change.Item, error) {
	return scene.SelectEntries(request, func(item *change.Item, entry *bin.Entry) {
		item.Refuse(entry.Err, scene.GuardAwaited(entry), scene.GuardSetAside(entry))
		item.Steps.AnyState, item.Steps.To = true, change.ToRecycle
	})
}
