package desktop

import (
	"html"
	"runtime"
	"strings"
	"unicode/utf16"

	"git.sr.ht/~jackmordaunt/go-toast/v2"
	"git.sr.ht/~jackmordaunt/go-toast/v2/tmpl"
	"git.sr.ht/~jackmordaunt/go-toast/v2/wintoast"

	"dsh-keeper/backend/internal/system/toastkeys"
	"dsh-keeper/backend/tray"
)

// notifier pushes every toast from one thread. The library puts the thread that it runs on into a COM apartment for good,
// and a thread of Go's pool would then refuse the other kind, which recycling needs.
type notifier struct {
	toasts chan string
	pushed chan error
}

// newNotifier listens at once, because a click on an old notification may be what started Keeper.
func newNotifier(onClick func(tray.Target)) *notifier {
	n := &notifier{toasts: make(chan string), pushed: make(chan error)}
	wintoast.SetActivationCallback(func(_, arguments string, _ []wintoast.UserData) { go onClick(tray.DecodeTarget(arguments)) })
	go func() {
		runtime.LockOSThread()
		app, class, err := toastkeys.Register(tray.AppName, iconFile())
		if err == nil {
			err = wintoast.SetAppData(wintoast.AppData{AppID: app, GUID: class})
		}
		if err == nil {
			// The library registers for clicks only at a push. An empty one does that, and then fails to parse.
			_ = wintoast.Push(app, "")
		}
		for xml := range n.toasts {
			if err != nil {
				n.pushed <- err
			} else {
				n.pushed <- wintoast.Push(app, xml)
			}
		}
	}()
	return n
}

func (n *notifier) Notify(notification tray.Notification) error {
	xml, err := toastXML(notification)
	if err != nil {
		return err
	}
	n.toasts <- xml
	return <-n.pushed
}

// Withdraw does nothing, because the library cannot remove a toast.
func (*notifier) Withdraw(string) {}

// toastXML is silent, because mute could not stop the system's sound.
func toastXML(notification tray.Notification) (string, error) {
	content := toast.Notification{
		Title: tray.ForWindowsToast(notification.Title), Body: tray.ForWindowsToast(notification.Body),
		Icon: html.EscapeString(iconFile()), Audio: toast.Silent, Duration: toast.Short,
		ActivationType: toast.Foreground, ActivationArguments: tray.EncodeTarget(notification.Target),
	}
	if notification.Key != "" {
		content.Duration = toast.Long
	}
	for _, button := range notification.Buttons {
		content.Actions = append(content.Actions, toast.Action{
			Type: toast.Foreground, Content: html.EscapeString(button.Label), Arguments: tray.EncodeTarget(button.Target),
		})
	}
	var xml strings.Builder
	err := tmpl.XMLTemplate.Execute(&xml, content)
	// go-ole gives Windows a count of runes for one of UTF-16 units, which cuts a character off the end for each emoji.
	runes := []rune(xml.String())
	return xml.String() + strings.Repeat(" ", len(utf16.Encode(runes))-len(runes)), err
}
