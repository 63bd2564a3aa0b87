package wording

import (
	"strconv"
	"syscall"

	"golang.org/x/sys/windows"
)

const errOtherDevice = windows.ERROR_NOT_SAME_DEVICE

var systemCauses = []systemCause{
	{windows.ERROR_DISK_FULL, string(ErrDiskFull)},
	{windows.ERROR_HANDLE_DISK_FULL, string(ErrDiskFull)},
	{windows.ERROR_WRITE_PROTECT, "read-only"},
	{windows.ERROR_SHARING_VIOLATION, "file-in-use"},
	{windows.ERROR_LOCK_VIOLATION, "file-in-use"},
	// Windows also gives this for replacing an open file, and for renaming a folder with one in it.
	{windows.ERROR_ACCESS_DENIED, "file-in-use-or-denied"},
	{windows.ERROR_USER_MAPPED_FILE, "file-in-use"},
	{windows.ERROR_DISK_QUOTA_EXCEEDED, string(ErrDiskFull)},
	{windows.ERROR_DIRECTORY, "file-for-folder"},
	{windows.ERROR_DIR_NOT_EMPTY, "folder-not-empty"},
	{windows.ERROR_FILENAME_EXCED_RANGE, "name-too-long"},
	{windows.ERROR_INVALID_NAME, "name-not-allowed"},
	{windows.ERROR_CANT_RESOLVE_FILENAME, "link-loop"},
	{windows.ERROR_FILE_TOO_LARGE, "too-large-for-drive"},
	{windows.ERROR_TOO_MANY_OPEN_FILES, "too-many-open-files"},
	{windows.ERROR_CRC, "drive-failed"},
	{windows.ERROR_IO_DEVICE, "drive-failed"},
	{windows.ERROR_FILE_CORRUPT, "drive-failed"},
	{windows.ERROR_NOT_READY, "drive-gone"},
	{windows.ERROR_DEV_NOT_EXIST, "drive-gone"},
	{windows.ERROR_BAD_NETPATH, "drive-gone"},
	{windows.ERROR_BAD_NET_NAME, "drive-gone"},
	{windows.ERROR_NETNAME_DELETED, "drive-gone"},
	{windows.ERROR_VIRUS_INFECTED, "file-blocked-by-scanner"},
	{windows.ERROR_CLOUD_FILE_PROVIDER_NOT_RUNNING, "file-only-in-cloud"},
}

func nameOfErrno(number syscall.Errno) string { return "Windows " + strconv.Itoa(int(number)) }
