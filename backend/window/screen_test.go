package window

import (
	"io"
	"net"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/internal/system/chime"
	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/tray"
)

// fakeScreen records what a desktop would show, of the window and of the tray.
type fakeScreen struct {
	mutex      sync.Mutex
	menu       tray.Menu
	onProgress func(Progress)
	onExit     func()

	picks    string
	revealed []string
	opened   []string
	// failure is what opening an address gives.
	failure         error
	noIcon          atomic.Bool
	reloads, raises atomic.Int32
	fronts          atomic.Int32
	closings        []bool
	notifications   chan tray.Notification
}

func newScreen() *fakeScreen { return &fakeScreen{notifications: make(chan tray.Notification, 100)} }

func (f *fakeScreen) Emit(event string, payload ...any) {
	f.mutex.Lock()
	onProgress := f.onProgress
	f.mutex.Unlock()
	if event == "progress" && onProgress != nil {
		onProgress(payload[0].(Progress))
	}
}

func (f *fakeScreen) OpenURL(url string) error {
	f.opened = append(f.opened, url)
	return f.failure
}

func (f *fakeScreen) Raise()                            { f.raises.Add(1) }
func (f *fakeScreen) TakeFront()                        { f.fronts.Add(1) }
func (f *fakeScreen) StepBack(closing bool)             { f.closings = append(f.closings, closing) }
func (f *fakeScreen) Reload()                           { f.reloads.Add(1) }
func (f *fakeScreen) Exit()                             { go f.onExit() }
func (f *fakeScreen) HasIcon() bool                     { return !f.noIcon.Load() }
func (f *fakeScreen) Withdraw(string)                   {}
func (f *fakeScreen) Play(chime.Kind) error             { return nil }
func (f *fakeScreen) SetTheme(string)                   {}
func (f *fakeScreen) PickFolder(string) (string, error) { return f.picks, nil }
func (f *fakeScreen) CopyText(string) error             { return nil }

func (f *fakeScreen) PickFile(_, _ string) (string, error)        { return f.picks, nil }
func (f *fakeScreen) PickSaveFile(_, _, _ string) (string, error) { return f.picks, nil }

func (f *fakeScreen) Notify(notification tray.Notification) error {
	f.notifications <- notification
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

// startShell gives a window and its tray in one process.
func startShell(t *testing.T, launch cli.Launch) (*Shell, *fakeScreen) {
	shell, screen, running := NewShell(), newScreen(), tray.New()
	screen.onExit = shell.Close
	running.Start(launch, screen, nil)
	require.NoError(t, shell.Connect(Link{Dial: func() (io.ReadWriteCloser, error) {
		ours, theirs := net.Pipe()
		go running.Answer(theirs)
		return ours, nil
	}}))
	shell.Start(screen)
	t.Cleanup(running.Quit)
	return shell, screen
}

func await(t *testing.T, what string, happened func() bool) {
	t.Helper()
	require.Eventually(t, happened, time.Minute, time.Millisecond, what)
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
