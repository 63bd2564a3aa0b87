package fsx

import (
	"io/fs"

	"golang.org/x/sys/windows"
)

// mayHaveOtherNames cannot tell, because a folder's list has no count of links.
func mayHaveOtherNames(fs.FileInfo) bool { return true }

func identityOf(path string) identity {
	handle, err := openShared(path, 0, windows.FILE_FLAG_OPEN_REPARSE_POINT)
	if err != nil {
		return identity{}
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	var info windows.ByHandleFileInformation
	if windows.GetFileInformationByHandle(handle, &info) != nil || info.NumberOfLinks < 2 {
		return identity{}
	}
	return identity{uint64(info.VolumeSerialNumber), uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow)}
}
