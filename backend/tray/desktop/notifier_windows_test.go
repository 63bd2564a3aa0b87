package desktop

import (
	"encoding/xml"
	"runtime"
	"syscall"
	"testing"

	"github.com/go-ole/go-ole"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"

	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/internal/system/console"
	"dsh-keeper/backend/internal/system/instance"
	"dsh-keeper/backend/internal/system/winmsg"
	"dsh-keeper/backend/tray"
)

// With the class for clicks registered, the tests must end as the program does.
func TestMain(m *testing.M) { console.Exit(m.Run()) }

func TestAfterAToastEveryThreadCanStillRecycle(t *testing.T) {
	if windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() != nil {
		t.Skip("registers a sender of notifications")
	}
	// Wine shows no toast, but the library has set its thread up by the time it fails.
	_ = newNotifier(func(tray.Target) {}).Notify(tray.Notification{Title: "tea"})
	failures := make(chan error)
	for range 200 {
		go func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			err := windows.CoInitializeEx(0, windows.COINIT_APARTMENTTHREADED)
			if err == nil || err == syscall.Errno(windows.S_FALSE) { //nolint:errorlint // It is never wrapped.
				windows.CoUninitialize()
				err = nil
			}
			failures <- err
		}()
		require.NoError(t, <-failures)
	}
}

func TestAToastWithEmojiReachesWindowsWhole(t *testing.T) {
	reject := tray.Line{Label: `拒绝 "&"`, Target: tray.Target{Conversation: "a", Reject: `<"w">`}}
	text, err := toastXML(tray.Notification{Title: "🍵 Tea 🫖", Body: "]]> 𠮷 & 🎉🎉", Target: tray.InDSH(`a"b`), Buttons: []tray.Line{reject}})
	require.NoError(t, err)
	passed, err := ole.NewHString(text)
	require.NoError(t, err)
	var toast struct {
		Launch string   `xml:"launch,attr"`
		Texts  []string `xml:"visual>binding>text"`
		Button struct {
			Content   string `xml:"content,attr"`
			Arguments string `xml:"arguments,attr"`
		} `xml:"actions>action"`
	}
	require.NoError(t, xml.Unmarshal([]byte(passed.String()), &toast))
	assert.Equal(t, []string{"🍵 Tea 🫖", "]] > 𠮷 & 🎉🎉"}, toast.Texts)
	assert.Equal(t, tray.InDSH(`a"b`), tray.DecodeTarget(toast.Launch))
	assert.Equal(t, reject, tray.Line{Label: toast.Button.Content, Target: tray.DecodeTarget(toast.Button.Arguments)})
}

func TestASecondLaunchPassesTheForegroundOnBeforeItHandsOver(t *testing.T) {
	t.Setenv("LocalAppData", t.TempDir())
	listener, err := instance.Listen()
	require.NoError(t, err)
	passed := make(chan struct{}, 1)
	winmsg.PassForeground = func() { passed <- struct{}{} }
	ended := make(chan error)
	go func() { ended <- Run(cli.Launch{}, func() (string, error) { return "", assert.AnError }) }()

	connection, err := listener.Accept()
	require.NoError(t, err)
	assert.Len(t, passed, 1)
	// This tray quits with no answer, so the launch takes its place.
	require.NoError(t, connection.Close())
	require.NoError(t, listener.Close())
	require.ErrorIs(t, <-ended, assert.AnError)
}
