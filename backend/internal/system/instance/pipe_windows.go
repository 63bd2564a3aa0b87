package instance

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"net"
	"strings"
	"sync"
	"unsafe"

	"github.com/Microsoft/go-winio"
	"golang.org/x/sys/windows"
)

const pipePrefix = `\\.\pipe\dsh-keeper-`

// machinePrefix is empty, because the cache folder does not roam.
func machinePrefix() string { return "" }

func ownUser() (*windows.SID, error) {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return nil, err
	}
	return user.User.Sid, nil
}

// pipeListener always has one instance of the pipe that waits for a client. go-winio's listener keeps a further one that
// must never be connected, and Wine, where this is tested, connects it.
type pipeListener struct {
	address  string
	security windows.SecurityAttributes
	// closing is an event that ends a wait in Accept.
	closing windows.Handle

	mutex      sync.Mutex
	closed     bool
	waiting    windows.Handle
	connecting windows.Overlapped
}

// listen makes a pipe that only this user may open, and only from this machine.
func listen() (_ acceptor, address string, err error) {
	user, err := ownUser()
	if err != nil {
		return nil, "", err
	}
	l := &pipeListener{address: pipePrefix + rand.Text()}
	l.security.Length = uint32(unsafe.Sizeof(l.security))
	l.security.SecurityDescriptor, err = windows.SecurityDescriptorFromString("O:" + user.String() + "D:P(A;;GA;;;" + user.String() + ")")
	for _, event := range []*windows.Handle{&l.closing, &l.connecting.HEvent} {
		if err == nil {
			*event, err = windows.CreateEvent(nil, 1, 0, nil)
		}
	}
	if err == nil {
		err = l.addInstance(windows.FILE_FLAG_FIRST_PIPE_INSTANCE)
	}
	return l, l.address, err
}

func (l *pipeListener) addInstance(flags uint32) (err error) {
	const bufferSize = 64 << 10
	l.waiting, err = windows.CreateNamedPipe(windows.StringToUTF16Ptr(l.address), windows.PIPE_ACCESS_DUPLEX|windows.FILE_FLAG_OVERLAPPED|flags,
		windows.PIPE_REJECT_REMOTE_CLIENTS, windows.PIPE_UNLIMITED_INSTANCES, bufferSize, bufferSize, 0, &l.security)
	return err
}

func (l *pipeListener) accept() (io.ReadWriteCloser, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.closed {
		return nil, net.ErrClosed
	}
	pipe := l.waiting
	err := windows.ConnectNamedPipe(pipe, &l.connecting)
	if errors.Is(err, windows.ERROR_IO_PENDING) {
		if first, _ := windows.WaitForMultipleObjects([]windows.Handle{l.connecting.HEvent, l.closing}, false, windows.INFINITE); first != 0 {
			_ = windows.CancelIoEx(pipe, &l.connecting)
		}
		err = windows.GetOverlappedResult(pipe, &l.connecting, new(uint32), true)
	}
	// If this fails, so does the next call, which then tries again.
	_ = l.addInstance(0)
	if err != nil && !errors.Is(err, windows.ERROR_PIPE_CONNECTED) {
		return nil, errors.Join(err, closePipe(pipe))
	}
	return winio.NewOpenFile(pipe)
}

func (l *pipeListener) Close() error {
	_ = windows.SetEvent(l.closing)
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.closed = true
	return errors.Join(closePipe(l.waiting), windows.CloseHandle(l.connecting.HEvent), windows.CloseHandle(l.closing))
}

func closePipe(pipe windows.Handle) error {
	if pipe == windows.InvalidHandle {
		return nil
	}
	return windows.CloseHandle(pipe)
}

// dial checks the owner, because another user may have taken the name of a tray that died.
func dial(address string) (net.Conn, error) {
	if !strings.HasPrefix(address, pipePrefix) {
		return nil, fs.ErrNotExist
	}
	pipe, err := winio.DialPipe(address, nil)
	if err != nil {
		return nil, err
	}
	if !isOwn(windows.Handle(pipe.(interface{ Fd() uintptr }).Fd())) {
		return nil, errors.Join(fs.ErrPermission, pipe.Close())
	}
	return pipe, nil
}

func isOwn(pipe windows.Handle) bool {
	security, err := windows.GetSecurityInfo(pipe, windows.SE_KERNEL_OBJECT, windows.OWNER_SECURITY_INFORMATION)
	if err != nil {
		return false
	}
	owner, _, _ := security.Owner()
	user, err := ownUser()
	return err == nil && owner != nil && owner.Equals(user)
}

// removeAddress has nothing to do: a pipe goes with its process.
func removeAddress(string) {}
