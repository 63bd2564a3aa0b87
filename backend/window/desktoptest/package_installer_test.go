//go:build desktoptest && packagetest && linux

package desktoptest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

const (
	appsKey         = `HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\dsh-keeper`
	loginKey        = `HKCU\Software\Microsoft\Windows\CurrentVersion\Run`
	notificationKey = `HKCU\Software\Classes\AppUserModelId\dsh-keeper.exe`
	environmentKey  = `HKCU\Environment`
	uninstaller     = "Uninstall DSH Keeper.exe"
)

// installation is Keeper in one folder under Wine.
type installation struct {
	*wine
	folder string
}

func (i installation) keeper(args ...string) string {
	i.t.Helper()
	return i.succeed(append([]string{i.folder + `\dsh-keeper.com`}, args...)...)
}

func (i installation) hasBridge() bool {
	patch, _ := os.ReadFile(filepath.Join(i.home, "cordis.patch.yml"))
	return strings.Contains(string(patch), "DSH Keeper bridge")
}

func (i installation) binEntries() int {
	return len(gjson.Get(i.keeper("bin", "list", "--json"), "entries").Array())
}

// uninstallInPlace waits for the uninstaller, which otherwise starts a copy of itself and returns.
func (i installation) uninstallInPlace(flags ...string) int {
	_, status := outcome(i.t, i.program(append([]string{i.folder + `\` + uninstaller, "/S"}, append(flags, "_?="+i.folder)...)...))
	return status
}

// The stories share one registry, so they run in turn.
func TestPackageInstallerUnderWine(t *testing.T) {
	t.Parallel()
	// The others rely on the first's stand-in for WebView2: without it, Microsoft's bootstrapper would run.
	require.True(t, t.Run("install, upgrade and uninstall", installUpgradeAndUninstall))
	t.Run("the window beside the tray", runTrayAndWindow)
	t.Run("a shared folder, refusals and restoring", installInSharedFolder)
}

func installUpgradeAndUninstall(t *testing.T) {
	w := newWine(t)
	profile := w.succeed("cmd", "/c", "echo", "%USERPROFILE%")
	i := installation{w, profile + `\AppData\Local\Programs\DSH Keeper`}
	shortcut := w.file(profile + `\AppData\Roaming\Microsoft\Windows\Start Menu\Programs\DSH Keeper.lnk`)
	// It is longer than the strings of NSIS, which would cut it.
	path := strings.Repeat(`%USERPROFILE%\tools;`, 100)
	w.setValue(environmentKey, "Path", "REG_EXPAND_SZ", path)

	w.succeed(w.buildOlderInstaller(), "/S")
	bootstrapperRuns := contents(t, w.file(`C:\WebView2\runs.txt`))
	require.Contains(t, bootstrapperRuns, "/silent /install")
	assert.Equal(t, "0.0.1", w.value(appsKey, "DisplayVersion"))
	assert.FileExists(t, shortcut)
	i.keeper("bridge", "install", "--yes")
	login := `"` + i.folder + `\dsh-keeper.exe" --hidden`
	w.setValue(loginKey, "DSH Keeper", "REG_SZ", login)
	window := w.start(w.program(i.folder + `\dsh-keeper.exe`))
	pageState := filepath.Join(w.home, "keeper", "bridge", "page.json")
	hasStarted := func() bool {
		state, _ := os.ReadFile(pageState)
		return strings.HasSuffix(gjson.GetBytes(state, "executable").String(), "dsh-keeper.exe")
	}
	w.waitFor("the app to start", hasStarted)
	w.waitFor("its notifications to be set up", func() bool { return strings.TrimSpace(w.value(notificationKey, "DisplayName")) == "DSH Keeper" })
	assert.FileExists(t, w.file(strings.TrimSpace(w.value(notificationKey, "IconUri"))))
	require.NoError(t, os.Remove(pageState))

	w.succeed(builtPackage(t, "-setup.exe"), "/S", `/D=C:\Elsewhere`)
	w.requireCleanExit(window)
	w.waitFor("the app to start again", hasStarted)
	assert.NoDirExists(t, w.file(`C:\Elsewhere`))
	for _, name := range []string{"dsh-keeper.exe", "dsh-keeper.com", notices} {
		newer, err := fs.ReadFile(portableZip(t), name)
		require.NoError(t, err)
		assert.True(t, string(newer) == contents(t, w.file(i.folder+`\`+name)), "%s is not the newer one", name)
	}
	assert.Equal(t, packagedVersion, w.value(appsKey, "DisplayVersion"))
	assert.Equal(t, path+i.folder+";", w.value(environmentKey, "Path"))
	assert.Equal(t, login, w.value(loginKey, "DSH Keeper"))
	assert.True(t, i.hasBridge())
	assert.True(t, w.hasKey(notificationKey))
	assert.Contains(t, w.succeed("cmd", "/c", "set PATH="+i.folder+"&& dsh-keeper --version"), packagedVersion)

	id := requireMainJob(t, w.home, i.keeper)
	i.keeper("delete", id, "--to", "bin", "--yes")
	kept := usersFiles(t, w.home)
	require.Equal(t, `"`+i.folder+`\`+uninstaller+`" /S`, w.value(appsKey, "QuietUninstallString"))
	w.succeed(i.folder+`\`+uninstaller, "/S")
	w.waitFor("the entry in Apps to go", func() bool { return !w.hasKey(appsKey) })
	assert.NoDirExists(t, w.file(i.folder))
	assert.NoFileExists(t, shortcut)
	assert.Equal(t, path, w.value(environmentKey, "Path"))
	assert.Empty(t, w.value(loginKey, "DSH Keeper"))
	assert.False(t, i.hasBridge())
	assert.False(t, w.hasKey(notificationKey))
	assert.True(t, assert.ObjectsAreEqual(kept, usersFiles(t, w.home)), "the user's files changed")
}

func installInSharedFolder(t *testing.T) {
	w := newWine(t)
	require.NotEmpty(t, w.filesIn(`C:\WebView2`), "run the test before this one too")
	i := installation{w, `C:\工具`}
	require.NoError(t, os.Mkdir(w.file(i.folder), 0o755))
	require.NoError(t, os.WriteFile(w.file(i.folder+`\mine.txt`), nil, 0o644))
	w.setValue(environmentKey, "Path", "REG_SZ", `C:\first;C:\last`)
	w.succeed(builtPackage(t, "-setup.exe"), "/S", "/D="+i.folder)
	assert.Regexp(t, `^C:\\first;C:\\last;C:\\[^;]+$`, w.value(environmentKey, "Path"))
	id := requireMainJob(t, w.home, i.keeper)
	i.keeper("delete", id, "--to", "bin", "--yes")
	i.keeper("bridge", "install", "--yes")
	installed := w.filesIn(i.folder)

	watch := w.program(i.folder+`\dsh-keeper.com`, "watch")
	watching := w.start(watch)
	w.waitFor("the command to start", func() bool {
		return strings.Contains(contents(t, watch.Stdout.(*os.File).Name()), "ready")
	})
	assert.Equal(t, 2, i.uninstallInPlace(), "while a command runs")
	require.NoError(t, watching.Process.Signal(syscall.SIGINT))
	require.True(t, watching.exitsWithin(waitLimit))
	assert.True(t, i.hasBridge())

	patchFile := filepath.Join(w.home, "cordis.patch.yml")
	require.NoError(t, errors.Join(os.Rename(patchFile, patchFile+".aside"), os.Mkdir(patchFile, 0o700)))
	assert.Equal(t, 2, i.uninstallInPlace(), "when the bridge cannot be removed")
	require.Equal(t, installed, w.filesIn(i.folder))
	require.NoError(t, errors.Join(os.Remove(patchFile), os.Rename(patchFile+".aside", patchFile)))

	require.Equal(t, 1, i.binEntries())
	require.Zero(t, i.uninstallInPlace("/RESTORE"))
	assert.Contains(t, archivedIn(t, w.home), id)
	assert.False(t, i.hasBridge())
	assert.ElementsMatch(t, []string{"mine.txt", uninstaller}, w.filesIn(i.folder))
	assert.Equal(t, `C:\first;C:\last`, w.value(environmentKey, "Path"))
}

// usersFiles gives the conversations, DSH's lists and Keeper's bin.
func usersFiles(t *testing.T, home string) map[string]string {
	files := map[string]string{}
	for _, folder := range []string{"sessions", "storages", "keeper/bin"} {
		require.NoError(t, filepath.WalkDir(filepath.Join(home, folder), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				files[path] = contents(t, path)
			}
			return err
		}))
	}
	return files
}
