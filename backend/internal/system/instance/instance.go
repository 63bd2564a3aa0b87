// Package instance keeps a user to one tray and one window, and connects programs to that tray: by a Unix socket or a
// named pipe that no other user can open, never by a port.
package instance

import (
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"dsh-keeper/backend/internal/fsx"
)

// ErrTaken says that another process has the role.
var ErrTaken = errors.New("another process holds the lock")

// file is named for this machine, because several may share the user's folders.
func file(name string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(cache, "dsh-keeper", "running")
	return filepath.Join(folder, machinePrefix()+name), fsx.Direct.MkdirAll(folder)
}

// claim takes a lock that the system frees if the process dies. Where none can be made, Keeper runs without.
func claim(role string) (release func(), err error) {
	path, err := file(role + ".lock")
	if err != nil {
		return func() {}, nil
	}
	lock := flock.New(path)
	if taken, err := lock.TryLock(); err == nil && !taken {
		return nil, ErrTaken
	}
	return func() { _ = lock.Close() }, nil
}

// ClaimWindow makes this process the user's window, or fails with ErrTaken.
func ClaimWindow() (release func(), err error) { return claim("window") }

// HasWindow says whether a process has claimed the window.
func HasWindow() bool {
	release, err := ClaimWindow()
	if err == nil {
		release()
	}
	return err != nil
}

type acceptor interface {
	accept() (io.ReadWriteCloser, error)
	io.Closer
}

// Listener is the tray's end.
type Listener struct {
	acceptor acceptor
	// Address is new in every run, so that no other user can take it first.
	Address string
	release func()
}

const addressName = "tray.address"

// Listen makes this process the user's tray, or fails with ErrTaken.
func Listen() (*Listener, error) {
	release, err := claim("tray")
	if err != nil {
		return nil, err
	}
	path, pathErr := file(addressName)
	if stale, err := fsx.ReadFile(path); err == nil {
		removeAddress(string(stale))
	}
	listener, address, err := listen()
	if err != nil {
		release()
		return nil, err
	}
	if pathErr == nil {
		// Without the file, only the window that this tray starts finds it.
		_ = fsx.Direct.WriteFile(path, []byte(address))
	}
	return &Listener{listener, address, release}, nil
}

// Accept waits for a connection. After Close it fails with net.ErrClosed.
func (l *Listener) Accept() (io.ReadWriteCloser, error) { return l.acceptor.accept() }

// Close lets another process become the tray.
func (l *Listener) Close() error {
	defer l.release()
	defer removeAddress(l.Address)
	if path, err := file(addressName); err == nil {
		_ = os.Remove(path)
	}
	return l.acceptor.Close()
}

// Dial connects to the tray at an address, or to the one that runs now if that is empty.
func Dial(address string) (net.Conn, error) {
	if address != "" {
		return dial(address)
	}
	path, err := file(addressName)
	if err != nil {
		return nil, err
	}
	text, err := fsx.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return dial(string(text))
}
