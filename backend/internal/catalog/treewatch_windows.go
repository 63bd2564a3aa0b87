package catalog

import (
	"errors"
	"path/filepath"
	"runtime"
	"sync"
	"unsafe"

	"github.com/fsnotify/fsnotify"
	"golang.org/x/sys/windows"

	"dsh-keeper/backend/internal/fsx"
)

// reportBytes is the most that a network share allows.
const reportBytes = 64 << 10

var operations = map[uint32]fsnotify.Op{
	windows.FILE_ACTION_ADDED: fsnotify.Create, windows.FILE_ACTION_RENAMED_NEW_NAME: fsnotify.Create,
	windows.FILE_ACTION_REMOVED: fsnotify.Remove, windows.FILE_ACTION_RENAMED_OLD_NAME: fsnotify.Rename,
	windows.FILE_ACTION_MODIFIED: fsnotify.Write,
}

// treeWatch reports on all that is below a folder, through one handle. fsnotify keeps that ability private.
type treeWatch struct {
	root     string
	events   chan<- fsnotify.Event
	failures chan<- error
	ended    chan struct{}

	mutex   sync.Mutex
	running bool
	folder  windows.Handle
	// The system writes to these while a request is open.
	request windows.Overlapped
	report  []byte
}

// watchTree returns once the watch has begun. Each error on failures says that something was missed.
func watchTree(root string, events chan<- fsnotify.Event, failures chan<- error) (*treeWatch, error) {
	folder, err := fsx.OpenToWatch(root)
	if err != nil {
		return nil, err
	}
	t := &treeWatch{
		root: root, events: events, failures: failures, ended: make(chan struct{}),
		running: true, folder: folder, report: make([]byte, reportBytes),
	}
	began := make(chan error)
	go t.run(began)
	return t, <-began
}

func (t *treeWatch) run(began chan<- error) {
	defer close(t.ended)
	// A request ends with the thread that made it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var err error
	if t.request.HEvent, err = windows.CreateEvent(nil, 1, 0, nil); err == nil {
		defer func() { _ = windows.CloseHandle(t.request.HEvent) }()
		err = t.ask()
	}
	began <- err
	hasBegun := err == nil
	for err == nil {
		if err = t.passOn(); err == nil {
			err = t.ask()
		}
	}
	brokeOff := t.end() && hasBegun
	_ = windows.CloseHandle(t.folder)
	if brokeOff {
		t.failures <- err
	}
}

func (t *treeWatch) ask() error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if !t.running {
		return fsnotify.ErrClosed
	}
	const wanted = windows.FILE_NOTIFY_CHANGE_FILE_NAME | windows.FILE_NOTIFY_CHANGE_DIR_NAME |
		windows.FILE_NOTIFY_CHANGE_SIZE | windows.FILE_NOTIFY_CHANGE_LAST_WRITE
	return windows.ReadDirectoryChanges(t.folder, &t.report[0], reportBytes, true, wanted, nil, &t.request, 0)
}

// passOn waits for the next report. The system keeps what happens until the request after it.
func (t *treeWatch) passOn() error {
	var size uint32
	switch err := windows.GetOverlappedResult(t.folder, &t.request, &size, true); {
	case errors.Is(err, windows.ERROR_NOTIFY_ENUM_DIR), err == nil && size == 0:
		t.failures <- fsnotify.ErrEventOverflow
		return nil
	case err != nil:
		return err
	}
	for at := uint32(0); ; {
		entry := (*windows.FileNotifyInformation)(unsafe.Pointer(&t.report[at]))
		name := windows.UTF16ToString(unsafe.Slice(&entry.FileName, entry.FileNameLength/2))
		t.events <- fsnotify.Event{Name: filepath.Join(t.root, name), Op: operations[entry.Action]}
		if entry.NextEntryOffset == 0 {
			return nil
		}
		at += entry.NextEntryOffset
	}
}

// end cancels the open request, and says whether the watch ran until now.
func (t *treeWatch) end() (wasRunning bool) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if wasRunning, t.running = t.running, false; wasRunning {
		_ = windows.CancelIoEx(t.folder, nil)
	}
	return wasRunning
}

// stop waits until nothing more is sent. It and isRunning take nil for a watch that has ended.
func (t *treeWatch) stop() {
	if t != nil {
		t.end()
		<-t.ended
	}
}

func (t *treeWatch) isRunning() bool {
	if t == nil {
		return false
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.running
}
