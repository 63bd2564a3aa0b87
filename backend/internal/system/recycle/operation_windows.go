package recycle

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"

	"dsh-keeper/backend/internal/wording"
)

// Places in the method tables of IUnknown and IFileOperation.
const (
	methodRelease           = 2
	methodSetOperationFlags = 5
	methodDeleteItem        = 18
	methodPerformOperations = 21
	methodAnyAborted        = 22
)

const (
	fofAllowUndo           = 0x40
	fofNoUI                = 0x614
	fofNoConnectedElements = 0x2000
	fofxRecycleOnDelete    = 0x80000
	fofxEarlyFailure       = 0x100000
	operationFlags         = fofAllowUndo | fofNoUI | fofNoConnectedElements | fofxRecycleOnDelete | fofxEarlyFailure
)

var (
	classFileOperation = mustGUID("{3AD05575-8857-4850-9277-11B85BDB8E09}")
	iidFileOperation   = mustGUID("{947AAB5F-0A5C-4C13-B4D6-4BF7836FC9F8}")
	iidShellItem       = mustGUID("{43826D1E-E718-42EE-BC55-A1E261C37BFE}")

	coCreateInstance = windows.NewLazySystemDLL("ole32.dll").NewProc("CoCreateInstance")
	createShellItem  = windows.NewLazySystemDLL("shell32.dll").NewProc("SHCreateItemFromParsingName")
)

func mustGUID(text string) windows.GUID {
	guid, err := windows.GUIDFromString(text)
	if err != nil {
		panic(err)
	}
	return guid
}

// comObject is any COM interface: a pointer to its table of methods.
type comObject struct {
	methods *[methodAnyAborted + 1]uintptr
}

// call keeps pointer arguments off the stack, which can move while the method calls back into Go.
//
//go:uintptrescapes
func (o *comObject) call(method int, args ...uintptr) error {
	result, _, _ := syscall.SyscallN(o.methods[method], append([]uintptr{uintptr(unsafe.Pointer(o))}, args...)...)
	return asError(result)
}

func (o *comObject) release() { _ = o.call(methodRelease) }

// asError reads an HRESULT, which fills only the lower half of a register.
func asError(result uintptr) error {
	if int32(result) >= 0 {
		return nil
	}
	return resultError(result)
}

// resultError is an HRESULT that means failure.
type resultError uint32

// The copy engine's own results, from sherrors.h, and the form in which an HRESULT wraps a system error.
const (
	errSourceDenied resultError = 0x80270021
	errFolderDenied resultError = 0x80270022
	errSourceInUse  resultError = 0x80270027
	errFolderInUse  resultError = 0x80270028
	errDiskFull     resultError = 0x80270032
	errMustDestroy  resultError = 0x80270036
	errTooLarge     resultError = 0x80270037
	errPathTooLong  resultError = 0x80270038
	errNoBin        resultError = 0x8027003A
	errOfSystem     resultError = 0x80070000
)

func (r resultError) Error() string { return fmt.Sprintf("HRESULT 0x%08X", uint32(r)) }

// cause gives the file error that a result stands for, or nil.
func (r resultError) cause(path string) error {
	number := syscall.Errno(r & 0xFFFF)
	switch {
	case r == errSourceDenied || r == errFolderDenied:
		number = windows.ERROR_ACCESS_DENIED
	case r == errDiskFull:
		number = windows.ERROR_DISK_FULL
	case r&^0xFFFF != errOfSystem:
		return nil
	}
	return &fs.PathError{Op: "recycle", Path: path, Err: number}
}

// explain puts into words the failures that a user can do something about.
func explain(path string, failure error) error {
	result, _ := errors.AsType[resultError](failure)
	switch result {
	case errSourceInUse, errFolderInUse, errOfSystem | resultError(windows.ERROR_SHARING_VIOLATION):
		return errInUse.New("path", path)
	case errMustDestroy, errTooLarge, errNoBin:
		return wording.New("recycle-would-destroy", "path", path)
	case errPathTooLong:
		return wording.New("recycle-path-too-long", "path", path)
	}
	return wording.New("recycle-refused", "path", path, "detail", wording.Detail(failure)).Because(result.cause(path))
}

func newFileOperation() (operation *comObject, err error) {
	result, _, _ := coCreateInstance.Call(uintptr(unsafe.Pointer(&classFileOperation)), 0, windows.CLSCTX_INPROC_SERVER,
		uintptr(unsafe.Pointer(&iidFileOperation)), uintptr(unsafe.Pointer(&operation)))
	return operation, asError(result)
}

// recycleWith succeeds only when Windows names the folder's new place in the bin.
func recycleWith(newOperation func() (*comObject, error), path string) error {
	watcher := newSink()
	defer watcher.release()
	err := inApartment(func() error { return deleteItem(newOperation, path, watcher) })
	switch {
	case watcher.vetoed:
		return wording.New("recycle-would-destroy", "path", path)
	case watcher.failure != nil || err != nil:
		return explain(path, cmp.Or(watcher.failure, err))
	case watcher.destroyed || !watcher.recycled:
		return wording.New("recycle-unconfirmed", "path", path)
	}
	return nil
}

// inApartment uses a goroutine of its own, since the caller's thread may have chosen another COM model.
func inApartment(work func() error) error {
	outcome := make(chan error)
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := windows.CoInitializeEx(0, windows.COINIT_APARTMENTTHREADED|windows.COINIT_DISABLE_OLE1DDE)
		if err == nil || errors.Is(err, syscall.Errno(windows.S_FALSE)) {
			err = work()
			windows.CoUninitialize()
		}
		outcome <- err
	}()
	return <-outcome
}

func deleteItem(newOperation func() (*comObject, error), path string, watcher *sink) error {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return err
	}
	var item *comObject
	result, _, _ := createShellItem.Call(uintptr(unsafe.Pointer(name)), 0, uintptr(unsafe.Pointer(&iidShellItem)), uintptr(unsafe.Pointer(&item)))
	if err := asError(result); err != nil {
		return err
	}
	defer item.release()
	operation, err := newOperation()
	if err != nil {
		return err
	}
	defer operation.release()

	if err := operation.call(methodSetOperationFlags, operationFlags); err != nil {
		return err
	}
	if err := operation.call(methodDeleteItem, uintptr(unsafe.Pointer(item)), uintptr(unsafe.Pointer(watcher))); err != nil {
		return err
	}
	if err := operation.call(methodPerformOperations); err != nil {
		return err
	}
	var aborted int32
	if err := operation.call(methodAnyAborted, uintptr(unsafe.Pointer(&aborted))); err != nil {
		return err
	}
	if aborted != 0 {
		return asError(uintptr(windows.E_ABORT))
	}
	return nil
}
