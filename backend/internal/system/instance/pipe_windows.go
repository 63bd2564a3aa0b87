package instance

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"net"
	"strings"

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

// listen makes a pipe that only this user may open. The library refuses clients on other machines.
func listen() (net.Listener, string, error) {
	user, err := ownUser()
	if err != nil {
		return nil, "", err
	}
	address := pipePrefix + rand.Text()
	const bufferSize = 64 << 10
	listener, err := winio.ListenPipe(address, &winio.PipeConfig{
		SecurityDescriptor: "O:" + user.String() + "D:P(A;;GA;;;" + user.String() + ")",
		InputBufferSize:    bufferSize, OutputBufferSize: bufferSize,
	})
	return listener, address, err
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
