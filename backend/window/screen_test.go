package window

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/internal/system/chime"
	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/tray"
)

// fakeScreen records what a desktop would show.
type fakeScreen struct {
	mutex      sync.Mutex
	menu       tray.Menu
	onProgress func(Progress)

	picks     string
	revealed  []string
	navigated []any
	reloads   int
	raises    int
	// notifications has the notifications that are on the screen, by key.
	notifications map[string]tray.Notification
	sounds        []chime.Kind
}

func (f *fakeScreen) Emit(event string, payload ...any) {
	f.mutex.Lock()
	onProgress := f.onProgress
	f.mutex.Unlock()
	switch {
	case event == "navigate":
		f.navigated = append(f.navigated, payload...)
	case event == "progress" && onProgress != nil:
		onProgress(payload[0].(Progress))
	}
}

func (f *fakeScreen) Raise()                            { f.raises++ }
func (f *fakeScreen) OpenURL(string)                    {}
func (f *fakeScreen) Reload()                           { f.reloads++ }
func (f *fakeScreen) SetTheme(string)                   {}
func (f *fakeScreen) PickFolder(string) (string, error) { return f.picks, nil }
func (f *fakeScreen) CopyText(string) error             { return nil }

func (f *fakeScreen) PickFile(_, _ string) (string, error)        { return f.picks, nil }
func (f *fakeScreen) PickSaveFile(_, _, _ string) (string, error) { return f.picks, nil }

func (f *fakeScreen) Notify(notification tray.Notification) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.notifications[notification.Key] = notification
	return nil
}

func (f *fakeScreen) Withdraw(key string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	delete(f.notifications, key)
}

func (f *fakeScreen) Play(kind chime.Kind) error {
	f.sounds = append(f.sounds, kind)
	return nil
}

func (f *fakeScreen) Reveal(path string) error {
	f.revealed = append(f.revealed, path)
	return nil
}

func (f *fakeScreen) ShowMenu(menu tray.Menu) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.menu = menu
}

func (f *fakeScreen) shownMenu() tray.Menu {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.menu
}

// duringChange calls act once, from inside the next change.
func (f *fakeScreen) duringChange(act func()) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	once := sync.OnceFunc(act)
	f.onProgress = func(progress Progress) {
		if progress.Work == "changing" {
			once()
		}
	}
}

// newUser gives the test an empty user folder, with no DSH home and no preferences.
func newUser(t *testing.T) string {
	folder := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "AppData", "XDG_CONFIG_HOME", "XDG_DATA_HOME"} {
		t.Setenv(name, folder)
	}
	t.Setenv("DSH_HOME", "")
	return folder
}

func startShell(t *testing.T, launch cli.Launch) (*Shell, *fakeScreen) {
	shell, screen := NewShell(launch), &fakeScreen{notifications: map[string]tray.Notification{}}
	shell.Start(screen)
	t.Cleanup(shell.Close)
	return shell, screen
}

func emptyHome(t *testing.T, path string) string {
	for _, folder := range []string{"sessions", "storages"} {
		require.NoError(t, os.MkdirAll(filepath.Join(path, folder), 0o700))
	}
	return path
}

func codeOf(err error) string {
	if err == nil {
		return ""
	}
	return wording.Of(err).Code
}
