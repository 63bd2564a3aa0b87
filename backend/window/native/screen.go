//go:build production || dev

package native

import (
	"os"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/system/reveal"
)

func (a *app) Emit(event string, payload ...any) {
	if !a.finished.Load() {
		runtime.EventsEmit(a.ctx, event, payload...)
	}
}

func (a *app) Raise() {
	a.shown.Store(true)
	a.raise()
	// GTK forgets where a hidden window was, and its monitor may have gone.
	if size := a.closedAs.Swap(nil); size != nil {
		place(*size)
	}
}

func (a *app) TakeFront() {
	claimForeground()
	a.Raise()
}

func (a *app) StepBack(closing bool) {
	switch {
	case closeMeansQuit:
		runtime.Hide(a.ctx)
	case closing:
		a.keepOpen(a.ctx)
	default:
		runtime.WindowMinimise(a.ctx)
	}
}

func (a *app) Reload() { runtime.WindowReloadApp(a.ctx) }

func (a *app) PickFolder(title string) (string, error) {
	return runtime.OpenDirectoryDialog(a.ctx, runtime.OpenDialogOptions{Title: title, DefaultDirectory: firstFolder(), ShowHiddenFiles: true})
}

func (a *app) PickFile(title, extension string) (string, error) {
	return runtime.OpenFileDialog(a.ctx, runtime.OpenDialogOptions{Title: title, DefaultDirectory: firstFolder(), Filters: only(extension)})
}

func (a *app) PickSaveFile(title, name, extension string) (string, error) {
	return runtime.SaveFileDialog(a.ctx, runtime.SaveDialogOptions{
		Title: title, DefaultDirectory: firstFolder(), DefaultFilename: name, Filters: only(extension), CanCreateDirectories: true,
	})
}

// firstFolder keeps GTK from starting on its list of recent files. Wails refuses a folder that does not exist.
func firstFolder() string {
	if user, err := os.UserHomeDir(); err == nil && fsx.Exists(user) {
		return user
	}
	return ""
}

func only(extension string) []runtime.FileFilter {
	return []runtime.FileFilter{{DisplayName: "*." + extension, Pattern: "*." + extension}}
}

func (a *app) Reveal(path string) error { return reveal.Show(path) }

func (a *app) CopyText(text string) error { return runtime.ClipboardSetText(a.ctx, text) }

func (a *app) OpenURL(url string) error { return reveal.OpenURL(url) }
