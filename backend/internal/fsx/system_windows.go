package fsx

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

const (
	extendedPrefix    = `\\?\`
	extendedUNCPrefix = `\\?\UNC\`
	devicePrefix      = `\\.\`
)

// Open opens a file for reading with delete sharing, which os.Open lacks, so that DSH can still rename or delete it.
// Windows refuses to rename another file over it even so: keep it open briefly, and open it no more often than needed.
func Open(path string) (*os.File, error) {
	handle, err := openShared(path, windows.GENERIC_READ, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(handle), path), nil
}

// OpenToWatch opens a folder for overlapped requests about its changes.
func OpenToWatch(dir string) (windows.Handle, error) {
	return openShared(dir, windows.FILE_LIST_DIRECTORY, windows.FILE_FLAG_OVERLAPPED)
}

func openShared(path string, access, flags uint32) (windows.Handle, error) {
	name, err := extended(path)
	if err != nil {
		return 0, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	handle, err := windows.CreateFile(name, access, shareAll, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS|flags, 0)
	if err != nil {
		return 0, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return handle, nil
}

// RealPath resolves links, junctions, substituted drives and letter case, as DSH does for a workspace's folder.
func RealPath(path string) (string, error) {
	handle, err := openShared(path, 0, 0)
	if err != nil {
		return "", err
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	buffer := make([]uint16, windows.MAX_LONG_PATH)
	if _, err := windows.GetFinalPathNameByHandle(handle, &buffer[0], windows.MAX_LONG_PATH, 0); err != nil {
		return "", &fs.PathError{Op: "resolve", Path: path, Err: err}
	}
	resolved := windows.UTF16ToString(buffer)
	if share, ok := strings.CutPrefix(resolved, extendedUNCPrefix); ok {
		return `\\` + share, nil
	}
	return strings.TrimPrefix(resolved, extendedPrefix), nil
}

// extended spells a path so that the 260-character limit does not apply.
func extended(path string) (*uint16, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	switch {
	case strings.HasPrefix(path, extendedPrefix), strings.HasPrefix(path, devicePrefix):
	case strings.HasPrefix(path, `\\`):
		path = extendedUNCPrefix + path[2:]
	default:
		path = extendedPrefix + path
	}
	return windows.UTF16PtrFromString(path)
}

// rename writes through, because Windows cannot sync a folder afterwards.
func rename(from, to string) error {
	source, err := extended(from)
	if err != nil {
		return err
	}
	target, err := extended(to)
	if err != nil {
		return err
	}
	if err := windows.MoveFileEx(source, target, windows.MOVEFILE_REPLACE_EXISTING|windows.MOVEFILE_WRITE_THROUGH); err != nil {
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: err}
	}
	return nil
}

// isBusy includes "access denied", which is how Windows refuses to rename a folder with an open file in it.
func isBusy(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_ACCESS_DENIED)
}

func syncFolder(string) {}

// inherit has nothing to do: a new file takes its folder's access list.
func inherit(*os.File, fs.FileInfo) {}
