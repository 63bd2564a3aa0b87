//go:build unix

package wording

import (
	"cmp"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

const errOtherDevice = syscall.EXDEV

var systemCauses = []systemCause{
	{syscall.ENOSPC, string(ErrDiskFull)},
	{syscall.EDQUOT, string(ErrDiskFull)},
	{syscall.EROFS, "read-only"},
	{syscall.EBUSY, "file-in-use"},
	{syscall.ETXTBSY, "file-in-use"},
	{syscall.ENOTDIR, "file-for-folder"},
	{syscall.ENOTEMPTY, "folder-not-empty"},
	{syscall.ENAMETOOLONG, "name-too-long"},
	{syscall.EILSEQ, "name-not-allowed"},
	{syscall.ELOOP, "link-loop"},
	{syscall.EFBIG, "too-large-for-drive"},
	{syscall.EMFILE, "too-many-open-files"},
	{syscall.ENFILE, "too-many-open-files"},
	{syscall.EIO, "drive-failed"},
	{syscall.ENODEV, "drive-gone"},
	{syscall.ESTALE, "drive-gone"},
	{syscall.ENOTCONN, "drive-gone"},
	{syscall.EHOSTDOWN, "drive-gone"},
}

func nameOfErrno(number syscall.Errno) string {
	return cmp.Or(unix.ErrnoName(number), strconv.Itoa(int(number)))
}
