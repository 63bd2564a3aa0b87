//go:build (production || dev) && !linux

package native

import (
	"cmp"
	"context"
	"sync"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/tray"
)

const clickAction = "DEFAULT_ACTION"

type notifier struct {
	ctx context.Context
	// allowed is asked at the first notification, so that macOS asks for permission only when it is needed.
	allowed func() (bool, error)
}

// newNotifier listens at once, because a click on an old notification may be what started the app.
func newNotifier(ctx context.Context, onClick func(tray.Target)) *notifier {
	runtime.OnNotificationResponse(ctx, func(result runtime.NotificationResult) {
		if result.Error == nil && result.Response.ActionIdentifier == clickAction {
			target, _ := result.Response.UserInfo["target"].(string)
			go onClick(tray.Target(target))
		}
	})
	err := initializeNotifications(ctx)
	return &notifier{ctx: ctx, allowed: sync.OnceValues(func() (bool, error) {
		if err != nil {
			return false, err
		}
		return runtime.RequestNotificationAuthorization(ctx)
	})}
}

func (n *notifier) send(notification tray.Notification) error {
	if allowed, err := n.allowed(); !allowed {
		return cmp.Or(err, error(wording.New("notifications-not-allowed")))
	}
	return n.show(notification, map[string]any{"target": notification.Target})
}

// withdraw does nothing on Windows, where Wails cannot remove a toast.
func (n *notifier) withdraw(key string) { _ = runtime.RemoveDeliveredNotification(n.ctx, key) }
