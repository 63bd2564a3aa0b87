package desktop

import (
	"context"
	"slices"
	"strconv"
	"sync"

	"github.com/godbus/dbus/v5"

	"dsh-keeper/backend/internal/system/sessionbus"
	"dsh-keeper/backend/tray"
)

const (
	notificationService = "org.freedesktop.Notifications"
	notificationPath    = "/org/freedesktop/Notifications"
	clickAction         = "default"
	serversOwnTimeout   = int32(-1)
	noTimeout           = int32(0)
)

// notifier speaks to the notification server, and tells a click from a dismissal.
type notifier struct {
	mutex sync.Mutex
	// shown holds the notifications on the screen, by the server's id.
	shown map[uint32]tray.Notification
}

func newNotifier(onClick func(tray.Target)) *notifier {
	n := &notifier{shown: map[uint32]tray.Notification{}}
	bus, err := sessionbus.Shared()
	if err == nil && bus.AddMatchSignal(dbus.WithMatchInterface(notificationService)) == nil {
		signals := make(chan *dbus.Signal, 16)
		bus.Signal(signals)
		go n.listen(signals, onClick)
	}
	return n
}

func (n *notifier) listen(signals <-chan *dbus.Signal, onClick func(tray.Target)) {
	for signal := range signals {
		clicked := signal.Name == notificationService+".ActionInvoked"
		if len(signal.Body) < 2 || !clicked && signal.Name != notificationService+".NotificationClosed" {
			continue
		}
		id, _ := signal.Body[0].(uint32)
		n.mutex.Lock()
		notification, ours := n.shown[id]
		// Some servers leave a clicked notification up, and it must still be withdrawn.
		if !clicked {
			delete(n.shown, id)
		}
		n.mutex.Unlock()
		if ours && clicked {
			action, _ := signal.Body[1].(string)
			go onClick(notification.TargetOf(action))
		}
	}
}

func (n *notifier) Notify(notification tray.Notification) error {
	bus, err := sessionbus.Shared()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), busTimeout)
	defer cancel()
	server := bus.Object(notificationService, notificationPath)
	var capabilities []string
	if err := server.CallWithContext(ctx, notificationService+".GetCapabilities", 0).Store(&capabilities); err != nil {
		return err
	}
	body := notification.Body
	if slices.Contains(capabilities, "body-markup") {
		body = tray.ForMarkup(body)
	}

	timeout := serversOwnTimeout
	if notification.Key != "" {
		// A replacement would change the text in place, but a repeated alert must pop up again.
		n.Withdraw(notification.Key)
		timeout = noTimeout
	}
	actions := []string{clickAction, tray.AppName}
	for place, button := range notification.Buttons {
		actions = append(actions, strconv.Itoa(place), button.Label)
	}
	hints := map[string]dbus.Variant{"suppress-sound": dbus.MakeVariant(true)}

	n.mutex.Lock()
	defer n.mutex.Unlock()
	var id uint32
	err = server.CallWithContext(ctx, notificationService+".Notify", 0,
		tray.AppName, uint32(0), iconFile(), notification.Title, body,
		actions, hints, timeout).Store(&id)
	if err == nil {
		n.shown[id] = notification
	}
	return err
}

func (n *notifier) Withdraw(key string) {
	bus, err := sessionbus.Shared()
	if err != nil {
		return
	}
	n.mutex.Lock()
	defer n.mutex.Unlock()
	for id, notification := range n.shown {
		if notification.Key == key {
			bus.Object(notificationService, notificationPath).Go(notificationService+".CloseNotification", dbus.FlagNoReplyExpected, nil, id)
		}
	}
}
