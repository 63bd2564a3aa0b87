//go:build production || dev

package native

import (
	"context"
	"os"

	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"dsh-keeper/backend/internal/store/preferences"
	"dsh-keeper/backend/tray/desktop"
	"dsh-keeper/backend/window"
)

func (a *app) prepare(settings *options.App) {
	// With acceleration, WebKitGTK draws a blank window on some graphics drivers.
	settings.Linux = &linux.Options{Icon: desktop.AppIcon, ProgramName: "dsh-keeper", WebviewGpuPolicy: linux.WebviewGpuPolicyNever}
	// GTK and WebKit would each still try the OpenGL driver before the page's process starts.
	// WEBKIT_DISABLE_DMABUF_RENDERER is no way to do this: with it, WebKitGTK 2.52 aborts on some drivers.
	var ours []string
	for name, value := range map[string]string{"GDK_GL": "disable", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"} {
		if _, isSet := os.LookupEnv(name); !isSet && os.Setenv(name, value) == nil {
			ours = append(ours, name)
		}
	}
	// The programs that the window opens must not inherit them.
	settings.OnDomReady = func(context.Context) {
		for _, name := range ours {
			_ = os.Unsetenv(name)
		}
	}
}

// room is unknown: the window manager keeps a window on the screen.
func room() window.Size { return window.Size{} }

func (a *app) started() {
	if theme := a.shell.Preferences().Theme; theme != preferences.FollowSystem {
		a.SetTheme(theme)
	}
}

func (a *app) raise() {
	runtime.WindowShow(a.ctx)
	runtime.WindowUnminimise(a.ctx)
}

func claimForeground() {}
