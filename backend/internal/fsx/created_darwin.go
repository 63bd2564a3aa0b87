package fsx

import (
	"time"

	"golang.org/x/sys/unix"
)

// CreationTime gives when a file or folder was made, or the zero time where the file system does not say.
func CreationTime(path string) time.Time {
	var status unix.Stat_t
	if unix.Lstat(path, &status) != nil {
		return time.Time{}
	}
	return time.Unix(status.Btim.Unix())
}
