package cli

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/capability/uninstall"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

func runOn(desktop Desktop, line string) (status int, stdout, stderr string) {
	var out, errs bytes.Buffer
	status = desktop.Run(strings.Fields(line), &out, &errs)
	return status, out.String(), errs.String()
}

// fileRegistration is held by a file, as the login entry is on Linux.
func fileRegistration(t *testing.T, id string) (_ uninstall.Registration, path string) {
	path = filepath.Join(t.TempDir(), id)
	require.NoError(t, os.WriteFile(path, nil, 0o600))
	return uninstall.Registration{ID: id, Find: func() ([]string, error) { return filepath.Glob(path) }, Remove: func() error { return os.Remove(path) }}, path
}

func TestVersion(t *testing.T) {
	_, stdout, _ := runOn(Desktop{}, "--version")
	assert.Equal(t, "dsh-keeper dev\n", stdout)
	_, stdout, _ = runOn(Desktop{}, "--version --json")
	assert.JSONEq(t, `{"version":"dev"}`, stdout)
}

func TestUninstallCoversThePickedHomeAndDSHsOwn(t *testing.T) {
	picked, usual := newShell(t), newShell(t)
	t.Setenv("DSH_HOME", usual.home)
	login, loginFile := fileRegistration(t, "login")
	desktop := Desktop{PickedHome: func() string { return picked.home }, Registrations: []uninstall.Registration{login}}
	for _, s := range []shell{picked, usual} {
		s.json("bridge install --yes", "")
		s.json("delete aa2 --to bin --yes", "")
	}
	before := dshtest.Checksums(t, picked.home)

	_, stdout, stderr := runOn(desktop, "uninstall --bin-entries")
	assert.Equal(t, "2\n", stdout+stderr)
	_, stdout, _ = runOn(desktop, "uninstall --restore-bin --json")
	assert.Equal(t, `["restore","remove","restore","remove","remove"]`, gjson.Get(stdout, `items.#(status=="planned")#.action`).Raw)
	assert.Equal(t, before, dshtest.Checksums(t, picked.home))
	assert.FileExists(t, loginFile)

	status, stdout, _ := runOn(desktop, "uninstall --yes")
	assert.Zero(t, status)
	assert.Equal(t, 2, strings.Count(stdout, "--restore-bin"), "the offer, for each home")
	assert.NoFileExists(t, loginFile)
	for _, s := range []shell{picked, usual} {
		for path := range dshtest.Checksums(t, s.home) {
			assert.NotRegexp(t, "bridge|cordis", path)
		}
		assert.EqualValues(t, 1, s.json("bin list", "entries.#").Int())
	}

	_, stdout, _ = runOn(desktop, "uninstall --yes --restore-bin --json")
	assert.Equal(t, `[0,0]`, gjson.Get(stdout, "homes.#.binEntries").Raw)
	assert.Contains(t, picked.json("list", "conversations.#.id").Raw, "session-aa2")
}

func TestUninstallCountsOneHomeOnceAndKeepsToANamedOne(t *testing.T) {
	named, picked := newShell(t), newShell(t)
	picked.json("delete aa2 --to bin --yes", "")
	t.Setenv("DSH_HOME", picked.home+string(filepath.Separator))
	desktop := Desktop{PickedHome: func() string { return picked.home }}
	_, stdout, _ := runOn(desktop, "uninstall --bin-entries")
	assert.Equal(t, "1\n", stdout)
	_, stdout, _ = runOn(desktop, "uninstall --bin-entries --home "+named.home)
	assert.Equal(t, "0\n", stdout)

	before := dshtest.Checksums(t, named.home)
	assert.Equal(t, "[]", named.json("uninstall --yes --restore-bin", "items").Raw)
	assert.Equal(t, before, dshtest.Checksums(t, named.home), "a home that Keeper never touched gains nothing")
}

func TestUninstallNeedsNoHomeAndGoesOnAfterAFailure(t *testing.T) {
	user := dshtest.IsolateUser(t)
	stuck, _ := fileRegistration(t, "login")
	keys, keysFile := fileRegistration(t, "notifications")
	desktop := Desktop{PickedHome: func() string { return filepath.Join(user, "gone") }, Registrations: []uninstall.Registration{keys}}

	_, stdout, stderr := runOn(desktop, "uninstall --bin-entries")
	assert.Equal(t, "0\n", stdout+stderr)
	status, _, _ := runOn(desktop, "uninstall --yes --home "+filepath.Join(user, "typo"))
	assert.Equal(t, 1, status)
	runOn(desktop, "uninstall --yes --demo")
	require.FileExists(t, keysFile, "a mistyped home or a sample leaves the system alone")

	stuck.Remove = func() error { return errors.New("stuck") }
	status, stdout, _ = runOn(Desktop{Registrations: []uninstall.Registration{stuck, keys}}, "uninstall --yes --json")
	assert.Equal(t, 1, status)
	assert.Equal(t, `["failed","done"]`, gjson.Get(stdout, "items.#.status").Raw)

	status, _, _ = runOn(desktop, "uninstall --yes --restore-bin")
	assert.Zero(t, status)
	assert.NoDirExists(t, filepath.Join(user, ".dsh"))
}

func TestUninstallQueuesNoRestoreAndReportsTheQueue(t *testing.T) {
	s := newShell(t)
	s.json("delete aa2 --to bin --yes", "")
	dshtest.FakeHost(t, s.home)
	s.json("archive aa1 --yes", "")
	status, stdout, _ := s.run("uninstall --yes --restore-bin --json")
	assert.Equal(t, 1, status)
	assert.Equal(t, `["uninstall-dsh-running"]`, gjson.Get(stdout, "items.#.why.code").Raw)
	assert.Equal(t, `[1,1]`, gjson.Get(stdout, "homes.0.[binEntries,queued]").Raw)
}

func TestUninstallLeavesAnEntryWhoseConversationIsBackInDSH(t *testing.T) {
	s, zip := newShell(t), filepath.Join(t.TempDir(), "aa2.zip")
	s.json("export aa2 --out "+zip, "")
	s.json("delete aa1 aa2 --to bin --yes", "")
	s.json("import --yes "+zip, "")
	_, stdout, _ := s.run("uninstall --bin-entries")
	assert.Equal(t, "1\n", stdout)
	status, stdout, _ := s.run("uninstall --yes --restore-bin --json")
	assert.Zero(t, status)
	assert.Equal(t, `[["done"],1,0]`, gjson.Get(stdout, "[items.#.status,homes.0.binEntries,homes.0.restorable]").Raw)
}

func TestUninstallReportsInTheUninstallersLanguage(t *testing.T) {
	s := newShell(t)
	s.json("bridge install --yes", "")
	s.json("delete aa2 --to bin --yes", "")
	login, _ := fileRegistration(t, "login")
	keys, _ := fileRegistration(t, "notifications")
	desktop, line := Desktop{Registrations: []uninstall.Registration{login, keys}}, "uninstall --restore-bin --home "+s.home

	_, stdout, _ := runOn(desktop, line+" --language en")
	assert.Regexp(t, `^To restore: .+\nTo remove: the bridge in DSH.\nTo remove: the start at login.\nTo remove: the registry keys`, stdout)

	dshtest.FakeHost(t, s.home)
	status, stdout, _ := runOn(desktop, line+" --yes --language zh-CN")
	assert.Equal(t, 1, status)
	assert.Regexp(t, `^未能还原：.+请退出.*DSH.*后重试。已移除：DSH 中的桥接插件。已移除：登录时启动。.+个条目。`, strings.ReplaceAll(stdout, "\n", ""))
	for line := range strings.Lines(stdout) {
		assert.LessOrEqual(t, runewidth.StringWidth(line), uninstallerColumns, line)
	}

	status, _, stderr := runOn(desktop, line+" --language fr")
	assert.Equal(t, 2, status)
	assert.Contains(t, stderr, "en or zh-CN")
}
