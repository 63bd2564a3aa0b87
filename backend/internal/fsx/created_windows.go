package fsx

import (
	"os"
	"syscall"
	"time"
)

// CreationTime gives when a file or folder was made, or the zero time where the file system does not say.
func CreationTime(path string) time.Time {
	if info, err := os.Lstat(path); err == nil {
		if attributes, known := info.Sys().(*syscall.Win32FileAttributeData); known {
			return time.Unix(0, attributes.CreationTime.Nanoseconds())
		}
	}
	return time.Time{}
}
