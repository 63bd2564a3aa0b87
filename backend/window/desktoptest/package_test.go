//go:build desktoptest && packagetest && linux

package desktoptest

import (
	"archive/zip"
	"bytes"
	"debug/pe"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tc-hib/winres"
	"github.com/tc-hib/winres/version"
	"github.com/tidwall/gjson"
)

const checkout = "../../.."

var packagedVersion = os.Getenv("KEEPER_VERSION")

func builtPackage(t *testing.T, ending string) string {
	found, _ := filepath.Glob(filepath.Join(os.Getenv("KEEPER_PACKAGES"), "*"+ending))
	require.Len(t, found, 1, "run these tests with: go run ./build/task package-test")
	return found[0]
}

// outcome writes to a file, because a pipe would wait for whatever the command leaves running.
func outcome(t *testing.T, cmd *exec.Cmd) (printed string, status int) {
	t.Helper()
	log, err := os.CreateTemp(t.TempDir(), "")
	require.NoError(t, err)
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	require.NoError(t, cmd.Start())
	_ = cmd.Wait()
	return strings.TrimSpace(contents(t, log.Name())), cmd.ProcessState.ExitCode()
}

func succeed(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	printed, status := outcome(t, cmd)
	require.Zero(t, status, "%s\n%s", cmd, printed)
	return printed
}

func contents(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

// requireMainJob lists, archives, and looks for the result in DSH's own file. It gives the archived id.
func requireMainJob(t *testing.T, home string, keeper func(args ...string) string) string {
	t.Helper()
	assert.Contains(t, keeper("--version"), packagedVersion)
	id := gjson.Get(keeper("list", "--active", "--json"), `conversations.#(problem==~null)#|#(favorite==false).id`).String()
	require.NotEmpty(t, id)
	require.NotContains(t, archivedIn(t, home), id)
	keeper("archive", id, "--yes")
	require.Contains(t, archivedIn(t, home), id)
	require.Contains(t, keeper("list", "--archived", "--json"), id)
	return id
}

func TestPackageChecksumsCoverEveryFile(t *testing.T) {
	sums := builtPackage(t, "SHA256SUMS")
	check := exec.Command("sha256sum", "--check", "--strict", sums)
	check.Dir, check.Env = filepath.Dir(sums), []string{}
	var want []string
	for _, ending := range []string{".deb", "-portable.zip", "-setup.exe"} {
		want = append(want, filepath.Base(builtPackage(t, ending))+": OK")
	}
	assert.ElementsMatch(t, want, strings.Split(succeed(t, check), "\n"))
}

func portableZip(t *testing.T) *zip.ReadCloser {
	archive, err := zip.OpenReader(builtPackage(t, "-portable.zip"))
	require.NoError(t, err)
	t.Cleanup(func() { _ = archive.Close() })
	return archive
}

const notices = "THIRD-PARTY-NOTICES.txt"

// requireNotices looks for the terms of Go, a module, code that a module has copied in, and the page's packages.
func requireNotices(t *testing.T, text, trayModule string) {
	for _, want := range []string{"The Go Authors", trayModule + " v", "Klaus Post", "Caleb Spare", "\nreact-dom ", "Meta Platforms"} {
		require.Contains(t, text, want)
	}
	require.NotContains(t, text, "testify", "only tests use it")
}

func TestPackageZipHoldsAWindowedAndAConsoleProgram(t *testing.T) {
	archive := portableZip(t)
	assert.Len(t, archive.File, 3)
	text, err := fs.ReadFile(archive, notices)
	require.NoError(t, err)
	requireNotices(t, string(text), "github.com/getlantern/systray")
	for name, subsystem := range map[string]uint16{
		"dsh-keeper.exe": pe.IMAGE_SUBSYSTEM_WINDOWS_GUI, "dsh-keeper.com": pe.IMAGE_SUBSYSTEM_WINDOWS_CUI,
	} {
		program, err := fs.ReadFile(archive, name)
		require.NoError(t, err)
		headers, err := pe.NewFile(bytes.NewReader(program))
		require.NoError(t, err)
		assert.Equal(t, subsystem, headers.OptionalHeader.(*pe.OptionalHeader64).Subsystem, name)

		manifest := describedManifest(t, program)
		assert.True(t, manifest.LongPathAware, name)
		assert.Equal(t, winres.DPIPerMonitorV2, manifest.DPIAwareness, name)
	}
}

func TestPackageInstallerAsksForNoAdministrator(t *testing.T) {
	manifest := describedManifest(t, []byte(contents(t, builtPackage(t, "-setup.exe"))))
	assert.Equal(t, winres.AsInvoker, manifest.ExecutionLevel)
	assert.Equal(t, winres.DPIAware, manifest.DPIAwareness)
}

// describedManifest gives the manifest of a program that has Keeper's icon, name and version.
func describedManifest(t *testing.T, program []byte) winres.AppManifest {
	resources, err := winres.LoadFromEXE(bytes.NewReader(program))
	require.NoError(t, err)
	byKind := map[winres.Identifier][]byte{}
	resources.Walk(func(kind, _ winres.Identifier, _ uint16, data []byte) bool {
		byKind[kind] = data
		return true
	})
	require.NotEmpty(t, byKind[winres.RT_ICON])
	assert.True(t, strings.Contains(contents(t, checkout+"/build/windows/icon.ico"), string(byKind[winres.RT_ICON])), "another icon")

	info, err := version.FromBytes(byKind[winres.RT_VERSION])
	require.NoError(t, err)
	described, err := info.MarshalJSON()
	require.NoError(t, err)
	assert.Equal(t, packagedVersion+".0", gjson.GetBytes(described, "fixed.file_version").String())
	assert.Equal(t, packagedVersion, gjson.GetBytes(described, "info.*.ProductVersion").String())
	assert.Equal(t, "DSH Keeper", gjson.GetBytes(described, "info.*.ProductName").String())

	require.NotEmpty(t, byKind[winres.RT_MANIFEST])
	manifest, err := winres.AppManifestFromXML(byKind[winres.RT_MANIFEST])
	require.NoError(t, err)
	return manifest
}
