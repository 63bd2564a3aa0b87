package scratch

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const roleVariable, addressVariable = "SCRATCH_TEST_ROLE", "SCRATCH_TEST_ADDRESS"

// TestMain lets this program be one that starts a child and exits, and that child. It holds a connection while it lives.
func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "parent":
		child := exec.Command(os.Args[0])
		child.Env = append(os.Environ(), roleVariable+"=child")
		fmt.Println("started:", child.Start())
	case "child":
		if connection, err := net.Dial("tcp", os.Getenv(addressVariable)); err == nil {
			_, _ = io.Copy(io.Discard, connection)
		}
	default:
		m.Run()
	}
}

func TestEndingAProgramEndsTheChildThatOutlivedIt(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer func() { _ = listener.Close() }()
	marker := addressVariable + "=" + listener.Addr().String()
	command := exec.Command(os.Args[0])
	command.Env = append(os.Environ(), roleVariable+"=parent", marker)
	process, err := Start(command, marker)
	require.NoError(t, err)
	<-process.Exited
	require.Contains(t, process.Output(), "started: <nil>")
	child, err := listener.Accept()
	require.NoError(t, err)
	defer func() { _ = child.Close() }()

	process.End()
	require.NoError(t, child.SetReadDeadline(time.Now().Add(time.Minute)))
	_, err = child.Read(make([]byte, 1))
	require.NotErrorIs(t, err, os.ErrDeadlineExceeded)
}
