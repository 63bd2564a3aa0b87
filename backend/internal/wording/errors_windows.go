package wording

import "golang.org/x/sys/windows"

const errOtherDevice = windows.ERROR_NOT_SAME_DEVICE

var systemCauses = []systemCause{
	{windows.ERROR_DISK_FULL, "disk-full"},
	{windows.ERROR_HANDLE_DISK_FULL, "disk-full"},
	{windows.ERROR_WRITE_PROTECT, "read-only"},
	{windows.ERROR_SHARING_VIOLATION, "file-in-use"},
	{windows.ERROR_LOCK_VIOLATION, "file-in-use"},
	// Windows also gives this for replacing an open file, and for renaming a folder with one in it.
	{windows.ERROR_ACCESS_DENIED, "file-in-use-or-denied"},
}
