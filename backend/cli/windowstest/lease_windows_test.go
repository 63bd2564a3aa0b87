package windowstest

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"
)

var createSemaphore = windows.NewLazySystemDLL("kernel32.dll").NewProc("CreateSemaphoreW")

// takeLease does what DSH does, with none of Keeper's code.
func takeLease(t *testing.T, dir string) (release func()) {
	name := fmt.Sprintf(`Local\dsh-session-lock-%x`, sha256.Sum256([]byte(strings.ToLower(dir+`\session.lock`))))
	handle, _, err := createSemaphore.Call(0, 1, 1, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(name))))
	require.NotZero(t, handle, err)
	outcome, err := windows.WaitForSingleObject(windows.Handle(handle), 0)
	require.NoError(t, err)
	require.EqualValues(t, windows.WAIT_OBJECT_0, outcome, "someone holds the lease")
	return func() { require.NoError(t, windows.CloseHandle(windows.Handle(handle))) }
}

func TestAHeldLeaseQueuesAChangeUntilItIsReleased(t *testing.T) {
	h := homeOf(t, talk{ID: "held", Format: 4}, talk{ID: "other", Format: 4})
	dir, before := filepath.Dir(h.list()["held"].Log), h.dshFiles()
	release := takeLease(t, dir)

	for _, typed := range []string{h.path, strings.ToUpper(filepath.ToSlash(h.path)) + "/", `\\?\` + h.path} {
		assert.Equal(t, "unbridged", h.spelled(typed).run("host").State, typed)
	}
	h.change("queued", "delete", "held", "--to", "bin")
	h.try("queue", "run")
	assert.Equal(t, before, h.dshFiles())

	release()
	assert.Equal(t, "stopped", h.run("host").State)
	h.do("queue", "run")
	assert.NoDirExists(t, dir)
	assert.Equal(t, []string{"other"}, h.ids())
}
