package checkpoint

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"

	"dsh-keeper/backend/internal/fsx"
)

// folderRow is FILE_ID_BOTH_DIR_INFO. Unlike what Go gives, it has the time of the last change, which a copy does not keep.
type folderRow struct {
	next, _                 uint32
	_, _, modified, changed windows.Filetime
	size, _                 int64
	attributes, nameBytes   uint32
	reparseTag              uint32
	_                       [26]byte
	id                      int64
	name                    [1]uint16
}

const (
	// namesAnother is the bit of a reparse tag that makes it a link of some kind.
	namesAnother = 0x20000000
	// Reading a file with one of these attributes would download it.
	elsewhere = windows.FILE_ATTRIBUTE_OFFLINE | windows.FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS
)

// lister gets a folder's names with all that a stamp needs, and opens none of its files.
type lister struct{ buffer [8 << 10]uint64 }

func (l *lister) items(path string) (items []item, err error) {
	folder, err := fsx.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = folder.Close() }()
	start := unsafe.Pointer(&l.buffer)
	for first := true; ; first = false {
		err := windows.GetFileInformationByHandleEx(windows.Handle(folder.Fd()), windows.FileIdBothDirectoryInfo, (*byte)(start), uint32(unsafe.Sizeof(l.buffer)))
		switch {
		case errors.Is(err, windows.ERROR_NO_MORE_FILES):
			return items, nil
		case err != nil && first:
			return itemsWithoutIDs(path)
		case err != nil:
			return nil, &fs.PathError{Op: "list", Path: path, Err: err}
		}
		for row := (*folderRow)(start); ; row = (*folderRow)(unsafe.Add(unsafe.Pointer(row), row.next)) {
			if name := syscall.UTF16ToString(unsafe.Slice(&row.name[0], row.nameBytes/2)); name != "." && name != ".." {
				items = append(items, row.item(name))
			}
			if row.next == 0 {
				break
			}
		}
	}
}

// item has the modes that Go gives.
func (r *folderRow) item(name string) item {
	entry := Entry{Name: name, Kind: File, Mode: 0o666}
	switch isLink := r.attributes&windows.FILE_ATTRIBUTE_REPARSE_POINT != 0 && r.reparseTag&namesAnother != 0; {
	case isLink && r.reparseTag == windows.IO_REPARSE_TAG_SYMLINK:
		entry.Kind, entry.Mode = Link, 0
	case isLink:
		entry.Kind = Special
	case r.attributes&windows.FILE_ATTRIBUTE_DIRECTORY != 0:
		entry.Kind, entry.Mode = Folder, 0o777
	case r.attributes&elsewhere != 0:
		entry.Kind = Unreadable
	}
	if r.attributes&windows.FILE_ATTRIBUTE_READONLY != 0 {
		entry.Mode &^= 0o222
	}
	return item{entry, stamp{r.size, r.modified.Nanoseconds(), max(r.changed.Nanoseconds(), 0), r.id}}
}

// itemsWithoutIDs is for the network drives that refuse the other way.
func itemsWithoutIDs(path string) (items []item, err error) {
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil {
			return nil, err
		}
		data, _ := info.Sys().(*syscall.Win32FileAttributeData)
		row := folderRow{modified: windows.Filetime(data.LastWriteTime), changed: windows.Filetime(data.CreationTime), size: info.Size(), attributes: data.FileAttributes}
		if info.Mode()&fs.ModeSymlink != 0 {
			row.reparseTag = windows.IO_REPARSE_TAG_SYMLINK
		} else if fsx.IsLinkMode(info.Mode()) {
			row.reparseTag = namesAnother
		}
		items = append(items, row.item(entry.Name()))
	}
	return items, err
}

func freeBytes(path string) (free uint64, err error) {
	name, err := windows.UTF16PtrFromString(path)
	if err == nil {
		err = windows.GetDiskFreeSpaceEx(name, &free, nil, nil)
	}
	return free, err
}
