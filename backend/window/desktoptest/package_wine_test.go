//go:build desktoptest && packagetest && linux

package desktoptest

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// wine is the throwaway Windows that the task made, with a DSH home for one test.
type wine struct {
	*session
	home string
}

func newWine(t *testing.T) *wine {
	require.NotEmpty(t, os.Getenv("KEEPER_PACKAGES"), "run these tests with: go run ./build/task package-test")
	w := &wine{session: &session{t: t, user: t.TempDir()}}
	w.home = w.sampleHome().Home()
	w.env = append(os.Environ(), "DSH_HOME=Z:"+strings.ReplaceAll(w.home, "/", `\`))
	return w
}

func (w *wine) program(args ...string) *exec.Cmd {
	return w.command(append([]string{"wine"}, args...)...)
}

func (w *wine) succeed(args ...string) string {
	w.t.Helper()
	return succeed(w.t, w.program(args...))
}

// file gives this system's name for a path on drive C.
func (w *wine) file(path string) string {
	return filepath.Join(os.Getenv("WINEPREFIX"), "drive_c", strings.ReplaceAll(strings.TrimPrefix(path, "C:"), `\`, "/"))
}

func (w *wine) filesIn(folder string) (names []string) {
	entries, _ := os.ReadDir(w.file(folder))
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func (w *wine) setValue(key, name, kind, value string) {
	w.succeed("reg", "add", key, "/v", name, "/t", kind, "/d", value, "/f")
}

// value is empty if there is none. It is for ASCII, as reg prints in a code page.
func (w *wine) value(key, name string) string {
	printed, _ := outcome(w.t, w.program("reg", "query", key, "/v", name))
	if found := regexp.MustCompile(`REG_\w+ +(.*)`).FindStringSubmatch(printed); found != nil {
		return found[1]
	}
	return ""
}

func (w *wine) hasKey(key string) bool {
	_, status := outcome(w.t, w.program("reg", "query", key))
	return status == 0
}

// buildOlderInstaller packs today's programs as version 0.0.1, with a stand-in for WebView2.
func (w *wine) buildOlderInstaller() string {
	folder := w.t.TempDir()
	library, bootstrapper, installer := folder+"/webview2.dll", folder+"/webview2-setup.exe", folder+"/older.exe"
	require.NoError(w.t, os.CopyFS(folder, portableZip(w.t)))
	// A byte more at its end tells the older program from the newer, and does not stop it from running.
	for _, name := range []string{"/dsh-keeper.exe", "/dsh-keeper.com"} {
		require.NoError(w.t, os.WriteFile(folder+name, []byte(contents(w.t, folder+name)+"\x00"), 0o755))
	}
	succeed(w.t, exec.Command("x86_64-w64-mingw32-gcc", "-shared", "-o", library, "testdata/webview2.c"))
	succeed(w.t, exec.Command("makensis", "-DLIBRARY="+library, "-DOUTPUT="+bootstrapper, "testdata/webview2-setup.nsi"))
	succeed(w.t, exec.Command("makensis", "-INPUTCHARSET", "UTF8", "-XSetCompress off",
		"-DVERSION=0.0.1", "-DPROGRAMS="+folder, "-DWEBVIEW2_SETUP="+bootstrapper, "-DOUTPUT="+installer,
		checkout+"/build/windows/installer/installer.nsi"))
	return installer
}
