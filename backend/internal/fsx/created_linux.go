package fsx

import (
	"time"

	"golang.org/x/sys/unix"
)

// CreationTime gives when a file or folder was made, or the zero time where the file system does not say.
func CreationTime(path string) time.Time {
	var status unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BTIME, &status) != nil || status.Mask&unix.STATX_BTIME == 0 {
		return time.Time{}
	}
	return time.Unix(status.Btime.Sec, int64(status.Btime.Nsec))
}
