//go:build production || dev

package native

import (
	"cmp"
	"context"
	"crypto/rand"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"dsh-keeper/backend/tray"
)

func initializeNotifications(ctx context.Context) error { return runtime.InitializeNotifications(ctx) }

func (n *notifier) show(notification tray.Notification, data map[string]any) error {
	return runtime.SendNotification(n.ctx, runtime.NotificationOptions{
		ID: cmp.Or(notification.Key, rand.Text()), Title: notification.Title, Body: notification.Body, Data: data,
	})
}
