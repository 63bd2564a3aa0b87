package recycle

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf16"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

const (
	policyKey  = `Software\Microsoft\Windows\CurrentVersion\Policies\Explorer`
	volumesKey = `Software\Microsoft\Windows\CurrentVersion\Explorer\BitBucket\Volume\`

	maxPathUnits = windows.MAX_PATH - 1
	// binPathUnits is the most that a folder's path in the bin takes: C:\$Recycle.Bin\<SID>\$R123456.
	binPathUnits = 76
	megabyte     = 1 << 20
	// leastDefaultPercent is the smallest share of a drive that Windows gives a bin whose size was never set.
	leastDefaultPercent = 5
)

// send has three defences, because no flag stops Windows from destroying what it cannot recycle:
// checks beforehand, a veto while it works, and a copy until it confirms.
func send(writer fsx.Writer, path, _ string) error {
	drive := binFor(path)
	size, err := drive.accepts(path)
	if err != nil {
		return err
	}
	return systemRoom.use(drive, path, size, func() error {
		return withSafetyCopy(writer, path, func(path string) error { return recycleWith(newFileOperation, path) })
	})
}

func places(path, _ string) ([]string, error) {
	drive := binFor(path)
	if !drive.fixedDrive {
		return nil, nil
	}
	folder, err := binFolder(drive.root)
	return []string{folder}, err
}

// bin is what Windows says about one drive's Recycle Bin.
type bin struct {
	root          string
	fixedDrive    bool
	offByPolicy   bool
	deletesAtOnce bool
	// capacity is in bytes.
	capacity uint64
}

func binFor(path string) bin {
	buffer := make([]uint16, windows.MAX_LONG_PATH)
	root := &buffer[0]
	name, err := windows.UTF16PtrFromString(path)
	if err != nil || strings.HasPrefix(path, `\\`) || windows.GetVolumePathName(name, root, windows.MAX_LONG_PATH) != nil {
		return bin{}
	}
	settings := volumesKey + volumeGUID(root)
	b := bin{
		root:          windows.UTF16PtrToString(root),
		fixedDrive:    windows.GetDriveType(root) == windows.DRIVE_FIXED,
		offByPolicy:   policy("NoRecycleFiles") != 0,
		deletesAtOnce: number(registry.CURRENT_USER, settings, "NukeOnDelete") != 0,
		capacity:      number(registry.CURRENT_USER, settings, "MaxCapacity") * megabyte,
	}
	var driveBytes uint64
	_ = windows.GetDiskFreeSpaceEx(root, nil, &driveBytes, nil)
	if percent := policy("RecycleBinSize"); percent != 0 || b.capacity == 0 {
		b.capacity = driveBytes / 100 * cmp.Or(percent, leastDefaultPercent)
	}
	return b
}

// usable leaves a margin for Windows counting whole clusters.
func (b bin) usable() uint64 { return b.capacity / 10 * 9 }

func (b bin) megabytes() string { return strconv.FormatUint(b.capacity/megabyte, 10) }

// volumeGUID gives the {…} of \\?\Volume{…}\, or "".
func volumeGUID(root *uint16) string {
	name := make([]uint16, windows.MAX_PATH)
	_ = windows.GetVolumeNameForVolumeMountPoint(root, &name[0], windows.MAX_PATH)
	return strings.TrimSuffix(strings.TrimPrefix(windows.UTF16ToString(name), `\\?\Volume`), `\`)
}

func policy(name string) uint64 {
	if value := number(registry.LOCAL_MACHINE, policyKey, name); value != 0 {
		return value
	}
	return number(registry.CURRENT_USER, policyKey, name)
}

func number(root registry.Key, path, name string) uint64 {
	key, err := registry.OpenKey(root, path, registry.QUERY_VALUE)
	if err != nil {
		return 0
	}
	defer func() { _ = key.Close() }()
	value, _, _ := key.GetIntegerValue(name)
	return value
}

// accepts refuses what Windows is known to destroy instead of recycling, and gives the folder's size.
func (b bin) accepts(path string) (size uint64, err error) {
	switch {
	case !b.fixedDrive:
		return 0, wording.New("recycle-drive", "path", path)
	case b.offByPolicy:
		return 0, wording.New("recycle-policy", "path", path)
	case b.deletesAtOnce:
		return 0, wording.New("recycle-bin-off", "path", path)
	}
	err = filepath.WalkDir(path, func(item string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if max(units(path), binPathUnits)+units(item[len(path):]) > maxPathUnits {
			return wording.New("recycle-path-too-long", "path", item)
		}
		info, err := entry.Info()
		if err == nil {
			size += uint64(info.Size())
		}
		return err
	})
	if err == nil && size > b.usable() {
		err = wording.New("recycle-too-large", "path", path, "limit", b.megabytes())
	}
	return size, err
}

func units(text string) int { return len(utf16.Encode([]rune(text))) }
