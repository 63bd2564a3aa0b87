//go:build production || dev

package native

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"html"
	"os"
	"path/filepath"
	"strings"
	"unsafe"

	"git.sr.ht/~jackmordaunt/go-toast/v2"
	"git.sr.ht/~jackmordaunt/go-toast/v2/tmpl"
	"git.sr.ht/~jackmordaunt/go-toast/v2/wintoast"
	"github.com/wailsapp/wails/v2/pkg/runtime"
	"golang.org/x/sys/windows"

	"dsh-keeper/backend/internal/system/toastkeys"
	"dsh-keeper/backend/tray"
)

func initializeNotifications(ctx context.Context) error {
	// Wails registers a COM class from a thread that has no apartment, which works only while the process has a shared one.
	var cookie uintptr
	_, _, _ = windows.NewLazySystemDLL("ole32.dll").NewProc("CoIncrementMTAUsage").Call(uintptr(unsafe.Pointer(&cookie)))
	if err := runtime.InitializeNotifications(ctx); err != nil {
		return err
	}
	return errors.Join(toastkeys.SetIcon(iconFile()), toastkeys.SetSender(tray.AppName))
}

// show uses Wails's toast library directly, because Wails gives every toast the system's sound, which mute could not
// stop. Wails still hears the click, so the app's id and the arguments are in its form.
func (n *notifier) show(notification tray.Notification, data map[string]any) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	arguments, err := json.Marshal(map[string]any{"action": clickAction, "payload": runtime.NotificationOptions{Data: data}})
	if err != nil {
		return err
	}
	content := toast.Notification{
		Title: tray.ForWindowsToast(notification.Title), Body: tray.ForWindowsToast(notification.Body),
		Icon: html.EscapeString(iconFile()), Audio: toast.Silent, Duration: toast.Short,
		ActivationType: toast.Foreground, ActivationArguments: base64.StdEncoding.EncodeToString(arguments),
	}
	if notification.Key != "" {
		content.Duration = toast.Long
	}
	var xml strings.Builder
	if err := tmpl.XMLTemplate.Execute(&xml, content); err != nil {
		return err
	}
	return wintoast.Push(filepath.Base(program), xml.String())
}
