package recycle

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// send follows the freedesktop.org Trash specification. It only ever renames, so a folder is never half moved.
func send(writer fsx.Writer, path, trash string) error {
	return sendOnVolume(writer, path, volumeTop(filepath.Dir(path)), trash)
}

func sendOnVolume(writer fsx.Writer, path, top, trash string) error {
	trash, err := homeTrash(trash)
	if err != nil {
		return err
	}
	if mountOf(trash) == mountOf(filepath.Dir(path)) {
		return moveToTrash(writer, path, trash, path)
	}
	trash, ok := volumeTrash(top)
	if !ok {
		return wording.New("recycle-no-trash", "path", path, "volume", top)
	}
	// A relative origin still holds when the volume is mounted elsewhere.
	origin, err := filepath.Rel(top, path)
	if err != nil {
		return err
	}
	return moveToTrash(writer, path, trash, origin)
}

func places(path, trash string) ([]string, error) {
	trash, err := homeTrash(trash)
	shared, uid := filepath.Join(volumeTop(path), ".Trash"), strconv.Itoa(os.Getuid())
	return []string{filepath.Join(trash, "files"), filepath.Join(shared, uid, "files"), filepath.Join(shared+"-"+uid, "files")}, err
}

func homeTrash(given string) (string, error) {
	if given != "" {
		return given, nil
	}
	if data := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(data) {
		return filepath.Join(data, "Trash"), nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share", "Trash"), err
}

// mount tells apart what a rename cannot cross: devices, and bind mounts of one device.
type mount struct{ device, id uint64 }

// mountOf gives the mount that path is on, or would be on once it is made.
func mountOf(path string) mount {
	var status unix.Stat_t
	for unix.Stat(path, &status) != nil && path != filepath.Dir(path) {
		path = filepath.Dir(path)
	}
	// A kernel that has no mount ids leaves the zero.
	var extended unix.Statx_t
	_ = unix.Statx(unix.AT_FDCWD, path, 0, unix.STATX_MNT_ID, &extended)
	return mount{status.Dev, extended.Mnt_id}
}

func volumeTop(dir string) string {
	own := mountOf(dir)
	for dir != filepath.Dir(dir) && mountOf(filepath.Dir(dir)) == own {
		dir = filepath.Dir(dir)
	}
	return dir
}

// volumeTrash prefers the administrator's shared .Trash, which is safe only if it is sticky and no link.
func volumeTrash(top string) (string, bool) {
	uid := strconv.Itoa(os.Getuid())
	shared := filepath.Join(top, ".Trash")
	if info, err := os.Lstat(shared); err == nil && info.IsDir() && info.Mode()&fs.ModeSticky != 0 {
		if trash := filepath.Join(shared, uid); claimFolder(trash) {
			return trash, true
		}
	}
	trash := shared + "-" + uid
	return trash, claimFolder(trash)
}

// claimFolder makes a private folder, or accepts one that is there and is really this user's.
func claimFolder(path string) bool {
	_ = os.Mkdir(path, 0o700)
	info, err := os.Lstat(path)
	if err != nil || !info.IsDir() {
		return false
	}
	owner, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(owner.Uid) == os.Getuid()
}

func moveToTrash(writer fsx.Writer, path, trash, origin string) error {
	files, infos := filepath.Join(trash, "files"), filepath.Join(trash, "info")
	if err := errors.Join(writer.MkdirAll(files), writer.MkdirAll(infos)); err != nil {
		return err
	}
	record := fmt.Sprintf("[Trash Info]\nPath=%s\nDeletionDate=%s\n",
		(&url.URL{Path: origin}).EscapedPath(), time.Now().Format("2006-01-02T15:04:05"))
	for n := 1; ; n++ {
		name := nameInTrash(filepath.Base(path), n)
		info := filepath.Join(infos, name+".trashinfo")
		// Creating the record is what reserves a name against other programs.
		err := createExclusive(info, record)
		if err == nil {
			if err = writer.Move(path, filepath.Join(files, name)); err != nil {
				_ = os.Remove(info)
			}
		}
		if !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
}

func createExclusive(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}
