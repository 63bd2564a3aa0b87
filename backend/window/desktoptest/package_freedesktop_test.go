//go:build desktoptest && packagetest && linux

package desktoptest

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var withClone = flag.Bool("clone", false, "also install from a fresh clone of the last commit, which takes minutes")

func TestPackageDebInstallsWorksAndGoesWithoutATrace(t *testing.T) {
	s := newSession(t)
	deb, root := builtPackage(t, ".deb"), t.TempDir()
	depends := succeed(t, s.command("dpkg-deb", "--field", deb, "Depends"))
	for _, library := range []string{"libc6", "libgtk-3-0", "libwebkit2gtk-4.1-0"} {
		assert.Contains(t, depends, library)
	}
	for line := range strings.Lines(succeed(t, s.command("dpkg-deb", "--contents", deb))) {
		assert.Regexp(t, `^(.rwxr-xr-x|-rw-r--r--) root/root `, line)
	}

	// With a copy of the system's list of packages, dpkg checks the dependencies and changes only this folder.
	database := filepath.Join(root, "var", "lib", "dpkg")
	require.NoError(t, os.MkdirAll(database, 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(database, "status"), []byte(contents(t, "/var/lib/dpkg/status")), 0o644))
	dpkg := func(args ...string) string {
		return succeed(t, s.command(append([]string{"dpkg", "--root", root, "--log", "/dev/null", "--force-not-root,bad-path"}, args...)...))
	}
	dpkg("--install", deb)
	assert.Empty(t, dpkg("--verify", "dsh-keeper"))
	s.requireInstalled(filepath.Join(root, "usr"), filepath.Join(root, "usr", "share"), "vendor-completions")
	dpkg("--purge", "dsh-keeper")
	assert.NoDirExists(t, filepath.Join(root, "usr"))
}

func TestPackageFromAFreshCloneInstallsForTheUser(t *testing.T) {
	if !*withClone {
		t.Skip("run with: go run ./build/task package-test -clone")
	}
	s := newSession(t)
	origin, err := filepath.Abs(checkout)
	require.NoError(t, err)
	clone, user := t.TempDir(), filepath.Join(s.user, "张 三 $")
	succeed(t, s.command("git", "clone", "--quiet", "file://"+origin, clone))

	install := exec.Command("go", "run", "./build/task", "install")
	install.Dir, install.Env = clone, append(os.Environ(), "HOME="+user, "XDG_DATA_HOME=")
	// The new user shares this one's downloads and compiled packages.
	for _, name := range []string{"GOENV", "GOCACHE", "GOMODCACHE"} {
		install.Env = append(install.Env, name+"="+succeed(t, exec.Command("go", "env", name)))
	}
	for _, name := range []string{"cache", "userconfig"} {
		install.Env = append(install.Env, "npm_config_"+name+"="+succeed(t, exec.Command("npm", "config", "get", name)))
	}
	assert.Contains(t, succeed(t, install), "Installed DSH Keeper "+packagedVersion)
	assert.Empty(t, succeed(t, s.command("git", "-C", clone, "status", "--porcelain")))
	require.NoError(t, os.RemoveAll(clone))
	s.requireInstalled(filepath.Join(user, ".local"), filepath.Join(user, ".local", "share"), "site-functions")
}

// requireInstalled uses the command, its completions and, through the desktop entry, the window.
func (s *session) requireInstalled(prefix, data, zshFolder string) {
	t, program, home := s.t, filepath.Join(prefix, "bin", "dsh-keeper"), s.sampleHome().Home()
	s.env = append(s.env, "DSH_HOME="+home, "PATH="+filepath.Dir(program)+":"+os.Getenv("PATH"))
	requireMainJob(t, home, func(args ...string) string { return succeed(t, s.command(append([]string{program}, args...)...)) })

	for _, path := range []string{
		"bash-completion/completions/dsh-keeper", "fish/vendor_completions.d/dsh-keeper.fish", "zsh/" + zshFolder + "/_dsh-keeper",
	} {
		assert.Contains(t, contents(t, filepath.Join(data, path)), "__complete")
	}
	assert.FileExists(t, filepath.Join(data, "icons/hicolor/scalable/apps/dsh-keeper.svg"))
	assert.FileExists(t, filepath.Join(data, "icons/hicolor/128x128/apps/dsh-keeper.png"))
	requireNotices(t, contents(t, filepath.Join(data, "doc/dsh-keeper", notices)), "github.com/wailsapp/wails/v2")
	entry := filepath.Join(data, "applications", "dsh-keeper.desktop")
	assert.Empty(t, succeed(t, s.command("desktop-file-validate", entry)))

	page, before := s.newPage(), len(archivedIn(t, home))
	launcher := s.start(s.command("gio", "launch", entry))
	s.waitForWindow()
	assert.Equal(t, s.windows(), strings.Fields(s.run("xdotool", "search", "--onlyvisible", "--classname", "^dsh-keeper$")))
	page.press("^Batch archive")
	page.press("^Archive [1-9]")
	s.waitFor("more archived ids", func() bool { return len(archivedIn(t, home)) > before })
	require.NoError(t, syscall.Kill(-launcher.Process.Pid, syscall.SIGTERM))
	s.waitFor("the window to go", func() bool { return len(s.windows()) == 0 })
}
