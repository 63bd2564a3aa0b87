//go:build desktoptest && packagetest && linux

package desktoptest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func runTrayAndWindow(t *testing.T) {
	w := newWine(t)
	require.NotEmpty(t, w.filesIn(`C:\WebView2`), "run the test before this one too")
	const program, probe, endSession = `C:\portable\dsh-keeper.exe`, `C:\windows.exe`, "22"
	require.NoError(t, os.CopyFS(w.file(`C:\portable`), portableZip(t)))
	succeed(t, exec.Command("x86_64-w64-mingw32-gcc", "-o", w.file(probe), "testdata/windows.c"))
	has := func(class string) bool {
		_, status := outcome(t, w.program(probe, class))
		return status == 0
	}
	logged := func(line string) int {
		logs, _ := filepath.Glob(w.file(`C:\users\*\AppData\Roaming\dsh-keeper\logs\keeper.log`))
		require.Len(t, logs, 1)
		return strings.Count(contents(t, logs[0]), line)
	}
	const scaleKey = `HKCU\Control Panel\Desktop`
	w.setValue(scaleKey, "LogPixels", "REG_DWORD", "144")
	defer w.setValue(scaleKey, "LogPixels", "REG_DWORD", "96")

	// An earlier window left its place there.
	stored, _ := filepath.Glob(w.file(`C:\users\*\AppData\Roaming\dsh-keeper\preferences.json`))
	for _, path := range stored {
		require.NoError(t, os.Remove(path))
	}

	tray := w.start(w.program(program, "--hidden"))
	w.waitFor("the icon", func() bool { return has("SystrayClass") })
	assert.False(t, has("wailsWindow"))
	w.succeed(program)
	var left, top, right, bottom int
	w.waitFor("the window, centred on the screen of 1920 by 1080 at 150%", func() bool {
		bounds, _ := outcome(t, w.program(probe, "wailsWindow"))
		_, _ = fmt.Sscan(bounds, &left, &top, &right, &bottom)
		return right-left == 1770 && left == 75
	})
	assert.GreaterOrEqual(t, top, 0)
	assert.LessOrEqual(t, bottom, 1080)

	const died = "the window ended unasked"
	before, failing := logged(died), w.file(`C:\WebView2\fail`)
	require.NoError(t, os.WriteFile(failing, nil, 0o600))
	w.succeed(program, "--open", "any")
	w.waitFor("the tray to notice WebView2's error", func() bool { return logged(died) == before+1 })
	require.NoError(t, os.Remove(failing))
	assert.True(t, has("SystrayClass"))

	starts := logged("msg=ready")
	w.succeed(program)
	w.waitFor("another window", func() bool { return logged("msg=ready") > starts })
	w.succeed(probe, "wailsWindow", endSession, "0")
	w.succeed(probe, "SystrayClass", endSession, "0")
	assert.True(t, has("wailsWindow") && has("SystrayClass"), "the shutdown was cancelled")
	w.succeed(probe, "wailsWindow", endSession, "1")
	w.waitFor("the window to go", func() bool { return !has("wailsWindow") })
	w.succeed(probe, "SystrayClass", endSession, "1")
	w.requireCleanExit(tray)
	assert.Equal(t, before+1, logged(died))
}
