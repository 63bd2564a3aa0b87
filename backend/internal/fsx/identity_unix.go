//go:build unix

package fsx

import (
	"io/fs"
	"os"
	"syscall"
)

func mayHaveOtherNames(info fs.FileInfo) bool {
	status, known := info.Sys().(*syscall.Stat_t)
	return known && status.Nlink > 1
}

func identityOf(path string) identity {
	if info, err := os.Lstat(path); err == nil {
		if status, known := info.Sys().(*syscall.Stat_t); known {
			return identity{uint64(status.Dev), status.Ino} //nolint:unconvert,nolintlint // Its type differs between systems.
		}
	}
	return identity{}
}
