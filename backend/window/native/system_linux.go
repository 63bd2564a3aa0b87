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

const openGLVariable = "GDK_GL"

func (a *app) prepare(settings *options.App) {
	// With acceleration, WebKitGTK draws a blank window on some graphics drivers.
	settings.Linux = &linux.Options{Icon: desktop.AppIcon, ProgramName: "dsh-keeper", WebviewGpuPolicy: linux.WebviewGpuPolicyNever}
	// GTK would still load the OpenGL driver as it starts.
	if _, isSet := os.LookupEnv(openGLVariable); !isSet {
		_ = os.Setenv(openGLVariable, "disable")
		// The programs that the window opens must not inherit it.
		settings.OnDomReady = func(context.Context) { _ = os.Unsetenv(openGLVariable) }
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
