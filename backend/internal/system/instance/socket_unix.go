//go:build unix

package instance

import (
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
)

const folderPrefix, socketName = "dsh-keeper-", "tray"

// machinePrefix is empty on macOS, whose host name changes with the network.
func machinePrefix() string {
	if name, err := os.Hostname(); err == nil && runtime.GOOS != "darwin" {
		return strings.ReplaceAll(name, "/", "-") + "-"
	}
	return ""
}

// listen makes the socket in a folder of mode 0700. It tries several, because a socket's path must be short.
func listen() (_ acceptor, address string, err error) {
	var listener net.Listener
	for _, parent := range []string{os.Getenv("XDG_RUNTIME_DIR"), os.TempDir(), "/tmp"} {
		var folder string
		if folder, err = os.MkdirTemp(parent, folderPrefix); err != nil {
			continue
		}
		address = filepath.Join(folder, socketName)
		if listener, err = net.Listen("unix", address); err == nil {
			break
		}
		_ = os.Remove(folder)
	}
	return socket{listener}, address, err
}

type socket struct{ net.Listener }

func (s socket) accept() (io.ReadWriteCloser, error) { return s.Accept() }

// isOwn guards against the address of a tray that died, whose name another user may have taken since.
func isOwn(address string) bool {
	folder := filepath.Dir(address)
	info, err := os.Lstat(folder)
	return err == nil && info.IsDir() && int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid() &&
		strings.HasPrefix(filepath.Base(folder), folderPrefix) && filepath.Base(address) == socketName
}

func dial(address string) (net.Conn, error) {
	if !isOwn(address) {
		return nil, fs.ErrNotExist
	}
	return net.Dial("unix", address)
}

func removeAddress(address string) {
	if isOwn(address) {
		_ = os.Remove(address)
		_ = os.Remove(filepath.Dir(address))
	}
}
