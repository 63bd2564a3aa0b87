//go:build production || dev

package native

import (
	"cmp"
	"context"
	"crypto/rand"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"dsh-keeper/backend/tray"
)

// notifier waits for Wails, which has the system's notifications here.
type notifier struct {
	started    chan struct{}
	ctx        context.Context
	err        error
	permission tray.Permission
}

func newNotifier() *notifier {
	n := &notifier{started: make(chan struct{})}
	n.permission.Check = func() (bool, error) { return runtime.CheckNotificationAuthorization(n.ctx) }
	n.permission.Ask = func() (bool, error) { return runtime.RequestNotificationAuthorization(n.ctx) }
	n.permission.Show = func(notification tray.Notification) error {
		return runtime.SendNotification(n.ctx, runtime.NotificationOptions{
			ID: cmp.Or(notification.Key, rand.Text()), Title: notification.Title, Body: notification.Body,
			Data: map[string]any{"target": tray.EncodeTarget(notification.Target)},
		})
	}
	return n
}

// start listens at once, because a click on an old notification may be what started the app.
func (n *notifier) start(ctx context.Context, onClick func(tray.Target)) {
	runtime.OnNotificationResponse(ctx, func(result runtime.NotificationResult) {
		if result.Error == nil && result.Response.ActionIdentifier == "DEFAULT_ACTION" {
			target, _ := result.Response.UserInfo["target"].(string)
			go onClick(tray.DecodeTarget(target))
		}
	})
	n.ctx, n.err = ctx, runtime.InitializeNotifications(ctx)
	close(n.started)
}

func (n *notifier) Notify(notification tray.Notification) error {
	if <-n.started; n.err != nil {
		return n.err
	}
	return n.permission.Send(notification)
}

func (n *notifier) Withdraw(key string) {
	<-n.started
	n.permission.Withdraw(key)
	_ = runtime.RemoveDeliveredNotification(n.ctx, key)
}
