//go:build production || dev

package native

import (
	"cmp"
	"context"
	"crypto/rand"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"dsh-keeper/backend/tray"
)

const clickAction = "DEFAULT_ACTION"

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
	n.permission.Show = n.show
	return n
}

// show keeps each action's target in the notification. macOS knows a set of buttons as a category.
func (n *notifier) show(notification tray.Notification) error {
	options := runtime.NotificationOptions{
		ID: cmp.Or(notification.Key, rand.Text()), Title: notification.Title, Body: notification.Body,
		Data: map[string]any{clickAction: tray.EncodeTarget(notification.Target)},
	}
	var category runtime.NotificationCategory
	for _, button := range notification.Buttons {
		category.ID += button.Label + ";"
		category.Actions = append(category.Actions, runtime.NotificationAction{ID: button.Label, Title: button.Label})
		options.Data[button.Label] = tray.EncodeTarget(button.Target)
	}
	if category.ID == "" || runtime.RegisterNotificationCategory(n.ctx, category) != nil {
		return runtime.SendNotification(n.ctx, options)
	}
	options.CategoryID = category.ID
	return runtime.SendNotificationWithActions(n.ctx, options)
}

// start listens at once, because a click on an old notification may be what started the app.
func (n *notifier) start(ctx context.Context, onClick func(tray.Target)) {
	runtime.OnNotificationResponse(ctx, func(result runtime.NotificationResult) {
		// A dismissal has no target.
		target, known := result.Response.UserInfo[result.Response.ActionIdentifier].(string)
		if result.Error == nil && (known || result.Response.ActionIdentifier == clickAction) {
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
