package wording

import (
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNoSystemErrorLeavesEnglishInAChineseSentence(t *testing.T) {
	errs := []error{context.DeadlineExceeded, io.ErrUnexpectedEOF, fs.ErrNotExist, fs.ErrPermission}
	for number := syscall.Errno(1); number < 400; number++ {
		errs = append(errs, &fs.PathError{Path: "甲", Err: number}, &os.LinkError{Old: "甲", New: "乙", Err: number}, os.NewSyscallError("flock", number))
	}
	for _, known := range systemCauses {
		errs = append(errs, &fs.PathError{Path: "甲", Err: known.err})
	}
	names := strings.NewReplacer("Keeper", "", "Windows", "")
	for _, err := range errs {
		assert.NotRegexp(t, "[a-z]", names.Replace(Of(err).In(Chinese)), err)
	}
}

func TestWhatIsInTheWayIsNamed(t *testing.T) {
	folder := t.TempDir()
	file := filepath.Join(folder, "file")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	assert.Equal(t, New("file-for-folder", "path", file), Of(os.MkdirAll(filepath.Join(file, "below"), 0o700)))
	assert.Equal(t, New("folder-for-file", "path", folder), Of(os.WriteFile(folder, nil, 0o600)))
	assert.Equal(t, New("file-exists", "path", folder), Of(os.Mkdir(folder, 0o700)))
}
