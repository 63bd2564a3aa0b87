package recycle

import (
	"errors"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"github.com/ebitengine/purego"
	"github.com/ebitengine/purego/objc"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

var loadFoundation = sync.OnceValue(func() error {
	_, err := purego.Dlopen("/System/Library/Frameworks/Foundation.framework/Foundation", purego.RTLD_GLOBAL|purego.RTLD_LAZY)
	return err
})

// send prefers the system's call, which knows each volume's Trash and lets Finder put the folder back.
// That call ignores $HOME, so with another home than the account's the folder is renamed into that home's Trash.
func send(writer fsx.Writer, path, _ string) error {
	home, err := os.UserHomeDir()
	if err != nil {
		return err
	}
	if account, err := user.Current(); err == nil && account.HomeDir == home && loadFoundation() == nil {
		return trashWithFoundation(path)
	}
	for n := 1; ; n++ {
		err := writer.Move(path, filepath.Join(home, ".Trash", nameInTrash(filepath.Base(path), n)))
		if !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
}

// places can be listed only with Full Disk Access.
func places(path, _ string) ([]string, error) {
	home, err := os.UserHomeDir()
	all := []string{filepath.Join(home, ".Trash")}
	if below, isOther := strings.CutPrefix(path, "/Volumes/"); isOther {
		volume, _, _ := strings.Cut(below, "/")
		all = append(all, filepath.Join("/Volumes", volume, ".Trashes", strconv.Itoa(os.Getuid())))
	}
	return all, err
}

// trashWithFoundation fails, and deletes nothing, on a volume that has no Trash.
func trashWithFoundation(path string) error {
	// An autorelease pool belongs to its thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	pool := class("NSAutoreleasePool").Send(objc.RegisterName("new"))
	defer pool.Send(objc.RegisterName("drain"))

	text := class("NSString").Send(objc.RegisterName("stringWithUTF8String:"), path)
	if text == 0 {
		return wording.New("recycle-refused", "path", path, "detail", "UTF-8")
	}
	location := class("NSURL").Send(objc.RegisterName("fileURLWithPath:"), text)
	manager := class("NSFileManager").Send(objc.RegisterName("defaultManager"))
	var failure objc.ID
	if objc.Send[bool](manager, objc.RegisterName("trashItemAtURL:resultingItemURL:error:"), location, objc.ID(0), &failure) {
		return nil
	}
	description := failure.Send(objc.RegisterName("localizedDescription"))
	return wording.New("recycle-refused", "path", path, "detail", objc.Send[string](description, objc.RegisterName("UTF8String")))
}

func class(name string) objc.ID { return objc.ID(objc.GetClass(name)) }
