package recycle

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/fsx"
)

func privateTrash(t *testing.T) string {
	data := t.TempDir()
	t.Setenv("XDG_DATA_HOME", data)
	return filepath.Join(data, "Trash")
}

func assertTrashed(t *testing.T, trash, name, originPattern string) {
	t.Helper()
	assertWhole(t, filepath.Join(trash, "files", name))
	record, err := os.ReadFile(filepath.Join(trash, "info", name+".trashinfo"))
	require.NoError(t, err)
	assert.Regexp(t, `^\[Trash Info\]\nPath=`+originPattern+`\nDeletionDate=\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\n$`, string(record))
}

func TestTrashRecordsTheEscapedOrigin(t *testing.T) {
	trash := privateTrash(t)
	path := makeEntry(t, t.TempDir(), "50% 销\n#?")
	require.NoError(t, Send(fsx.Direct, path, ""))
	assert.NoDirExists(t, path)
	assertTrashed(t, trash, filepath.Base(path), `/.+/50%25%20%E9%94%80%0A%23%3F`)
}

func TestRelativeDataHomeIsIgnored(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_DATA_HOME", "relative")
	require.NoError(t, Send(fsx.Direct, makeEntry(t, t.TempDir(), "entry"), ""))
	assertTrashed(t, filepath.Join(home, ".local/share/Trash"), "entry", `/.+/entry`)
}

func TestTakenNamesAreLeftAlone(t *testing.T) {
	trash, dir := privateTrash(t), t.TempDir()
	require.NoError(t, Send(fsx.Direct, makeEntry(t, dir, "entry"), ""))
	require.NoError(t, os.Mkdir(filepath.Join(trash, "files", "entry 2"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(trash, "info", "entry 3.trashinfo"), nil, 0o600))
	require.NoError(t, Send(fsx.Direct, makeEntry(t, dir, "entry"), ""))

	assertTrashed(t, trash, "entry", `/.+/entry`)
	assertTrashed(t, trash, "entry 4", `/.+/entry`)
	assert.Equal(t, []string{"entry 3.trashinfo", "entry 4.trashinfo", "entry.trashinfo"}, namesIn(t, filepath.Join(trash, "info")))
}

func TestLongestNameIsCutBetweenCharacters(t *testing.T) {
	trash := privateTrash(t)
	require.NoError(t, Send(fsx.Direct, makeEntry(t, t.TempDir(), strings.Repeat("销", 85)), ""))
	name := namesIn(t, filepath.Join(trash, "files"))[0]
	assert.True(t, utf8.ValidString(name))
	assertTrashed(t, trash, name, `/.+/(%E9%94%80){85}`)
}

func TestFailedMoveLeavesTheFolderAndNoRecord(t *testing.T) {
	trash, path := privateTrash(t), makeEntry(t, t.TempDir(), "entry")
	readOnly := fsx.Writer{Before: func(op, _ string) error {
		if op == "move" {
			return syscall.EROFS
		}
		return nil
	}}
	require.ErrorIs(t, Send(readOnly, path, ""), syscall.EROFS)
	assertAloneAndWhole(t, path)
	assert.Empty(t, namesIn(t, filepath.Join(trash, "info")))
}

func TestLinkIsNotSent(t *testing.T) {
	privateTrash(t)
	link := filepath.Join(t.TempDir(), "link")
	require.NoError(t, os.Symlink(t.TempDir(), link))
	assertCode(t, "recycle-not-folder", Send(fsx.Direct, link, ""))
}

func TestOtherDeviceUsesItsOwnTrash(t *testing.T) {
	const memory = "/dev/shm"
	data, err := os.MkdirTemp(memory, "keeper-test-")
	if err != nil {
		t.Skip("needs a second device:", err)
	}
	defer os.RemoveAll(data)
	// The tasks put the usual temporary folder in memory too.
	t.Setenv("TMPDIR", "/var/tmp")
	if mountOf(data) == mountOf(t.TempDir()) {
		t.Skip("needs a second device")
	}
	t.Setenv("XDG_DATA_HOME", data)
	assert.Equal(t, memory, volumeTop(data))
	uid := strconv.Itoa(os.Getuid())

	for want, sharedMode := range map[string]fs.FileMode{".Trash/" + uid: 0o777 | fs.ModeSticky, ".Trash-" + uid: 0o777} {
		top := t.TempDir()
		require.NoError(t, os.Mkdir(filepath.Join(top, ".Trash"), sharedMode))
		require.NoError(t, sendOnVolume(fsx.Direct, makeEntry(t, top, "bin/entry"), top, ""))
		assertTrashed(t, filepath.Join(top, want), "entry", "bin/entry")
	}

	top := t.TempDir()
	require.NoError(t, os.Symlink(t.TempDir(), filepath.Join(top, ".Trash-"+uid)))
	path := makeEntry(t, top, "bin/entry")
	assertCode(t, "recycle-no-trash", sendOnVolume(fsx.Direct, path, top, ""))
	assertAloneAndWhole(t, path)
	assert.Empty(t, namesIn(t, data))
}
