package recycle

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"

	"dsh-keeper/backend/internal/fsx"
)

// The behaviours of testdata/shell.c.
const (
	recycles uintptr = iota
	cannotRecycle
	destroysUnannounced
	failsHalfway
	staysSilent
	aborts
	findsItOpen
	findsItTooDeep
	findsItTooLarge
	keepsTheSink
	findsTheFolderOpen
	isDenied
)

func shellFunction(t *testing.T, name string) *windows.LazyProc {
	library := os.Getenv("KEEPER_TEST_SHELL")
	if library == "" {
		t.Skip("needs testdata/shell.c built and named by KEEPER_TEST_SHELL: see docs/dev/windows.md")
	}
	return windows.NewLazyDLL(library).NewProc(name)
}

func fakeShell(t *testing.T, behaviour uintptr, inBin string) func(path string) error {
	create := shellFunction(t, "NewOperation")
	return func(path string) error {
		return recycleWith(func() (operation *comObject, _ error) {
			_, _, _ = create.Call(behaviour, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(inBin))), uintptr(unsafe.Pointer(&operation)))
			return operation, nil
		}, path)
	}
}

func TestConfirmedByTheSink(t *testing.T) {
	dir, inBin := t.TempDir(), filepath.Join(t.TempDir(), "recycled")
	require.NoError(t, withSafetyCopy(fsx.Direct, makeEntry(t, dir, "销售 entry"), fakeShell(t, recycles, inBin)))
	assertWhole(t, inBin)
	assert.Empty(t, namesIn(t, dir))
}

func TestVetoNeedsNoSafetyCopy(t *testing.T) {
	path := makeEntry(t, t.TempDir(), "entry")
	assertCode(t, "recycle-would-destroy", fakeShell(t, cannotRecycle, "")(path))
	assertAloneAndWhole(t, path)
}

func TestTheShellsRefusalsAreExplained(t *testing.T) {
	path := makeEntry(t, t.TempDir(), "entry")
	for behaviour, code := range map[uintptr]string{
		findsItOpen: "recycle-in-use", findsItTooDeep: "recycle-path-too-long", findsItTooLarge: "recycle-would-destroy",
	} {
		assertCode(t, code, withSafetyCopy(fsx.Direct, path, fakeShell(t, behaviour, "")))
		assertAloneAndWhole(t, path)
	}
}

func TestAFolderInUseIsTriedAgainAndRecycledWhole(t *testing.T) {
	dir, inBin := t.TempDir(), filepath.Join(t.TempDir(), "recycled")
	tries := []uintptr{findsItOpen, findsTheFolderOpen, isDenied, recycles}
	require.NoError(t, withSafetyCopy(fsx.Direct, makeEntry(t, dir, "entry"), func(path string) error {
		defer func() { tries = tries[1:] }()
		return fakeShell(t, tries[0], inBin)(path)
	}))
	assertWhole(t, inBin)
	assert.Empty(t, namesIn(t, dir))
}

func TestTheSinkLivesWhileTheShellHoldsIt(t *testing.T) {
	alive := func() (count int) {
		for range referenced.Range {
			count++
		}
		return count
	}
	require.NoError(t, fakeShell(t, keepsTheSink, filepath.Join(t.TempDir(), "recycled"))(makeEntry(t, t.TempDir(), "entry")))
	runtime.GC()
	require.Equal(t, 1, alive())
	left, _, _ := shellFunction(t, "ReleaseKeptSink").Call()
	assert.Zero(t, uint32(left))
	assert.Zero(t, alive())
}

func TestWhatTheShellDamagedComesBack(t *testing.T) {
	for behaviour, code := range map[uintptr]string{
		destroysUnannounced: "recycle-unconfirmed", staysSilent: "recycle-unconfirmed",
		failsHalfway: "recycle-refused", aborts: "recycle-refused",
	} {
		path := makeEntry(t, t.TempDir(), "entry")
		shell := fakeShell(t, behaviour, filepath.Join(t.TempDir(), "recycled"))
		assertCode(t, code, withSafetyCopy(fsx.Direct, path, func(path string) error {
			defer assert.NoDirExists(t, filepath.Join(path, "logs"), "the stand-in did no damage")
			return shell(path)
		}))
		assertAloneAndWhole(t, path)
	}
}

func isWine() bool {
	return windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() == nil
}

func TestShellThatCannotRecycleLeavesTheFolder(t *testing.T) {
	if !isWine() {
		t.Skip("needs Wine, whose IFileOperation answers E_NOTIMPL")
	}
	path := makeEntry(t, t.TempDir(), "entry")
	err := Send(fsx.Direct, path, "")
	assertCode(t, "recycle-refused", err)
	require.ErrorContains(t, err, "0x80004001")
	assertAloneAndWhole(t, path)
}

func TestRealRecycleBin(t *testing.T) {
	if os.Getenv("KEEPER_TEST_REAL_BIN") == "" {
		t.Skip("leaves a folder in your Recycle Bin: set KEEPER_TEST_REAL_BIN=1 to run it")
	}
	dir := t.TempDir()
	require.NoError(t, Send(fsx.Direct, makeEntry(t, dir, "DSH Keeper test"), ""))
	assert.Empty(t, namesIn(t, dir))
}
