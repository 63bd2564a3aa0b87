//go:build desktoptest && linux

// Package desktoptest runs the built app on a private Linux desktop. Run it with `go run ./build/task desktop-test`.
package desktoptest

import (
	"bufio"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/stretchr/testify/require"
)

// waitLimit is long because WebKit starts slowly on a busy machine. A passing test never waits it out.
const waitLimit = 90 * time.Second

// session is a display, a window manager, a bus and user folders that nothing else uses.
type session struct {
	t    *testing.T
	user string
	env  []string
	bus  *dbus.Conn
}

func newSession(t *testing.T) *session {
	t.Parallel()
	// t.TempDir names the folder after the test, which is too long for a socket's path.
	user, err := os.MkdirTemp("", "desktop-")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(user) })
	s := &session{t: t, user: user, env: []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + user, "LANG=C.UTF-8",
		// These keep GTK from starting portals and mounts that would outlive the test.
		"GIO_USE_VFS=local", "GSETTINGS_BACKEND=memory",
	}}
	for name, folder := range map[string]string{
		"XDG_RUNTIME_DIR": "run", "XDG_CONFIG_HOME": "config", "XDG_DATA_HOME": "data", "XDG_CACHE_HOME": "cache", "TMPDIR": "tmp",
	} {
		require.NoError(t, os.Mkdir(filepath.Join(user, folder), 0o700))
		s.env = append(s.env, name+"="+filepath.Join(user, folder))
	}

	s.env = append(s.env, "DISPLAY=:"+s.serve("Xvfb", "-displayfd", "3", "-screen", "0", "1280x860x24", "-nolisten", "tcp", "-noreset"))
	address := s.serve("dbus-daemon", "--session", "--nofork", "--print-address=3", "--address=unix:dir="+user)
	s.env = append(s.env, "DBUS_SESSION_BUS_ADDRESS="+address)
	s.bus = s.connect(address)
	s.start(s.command("openbox", "--sm-disable"))
	s.waitFor("the window manager", func() bool { return s.run("xdotool", "get_num_desktops") != "" })
	return s
}

func (s *session) connect(address string) *dbus.Conn {
	bus, err := dbus.Connect(address)
	require.NoError(s.t, err)
	s.t.Cleanup(func() { _ = bus.Close() })
	return bus
}

func (s *session) command(args ...string) *exec.Cmd {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env, cmd.Dir = s.env, s.user
	return cmd
}

// run gives what a short command prints, or nothing if it fails.
func (s *session) run(args ...string) string {
	output, _ := s.command(args...).Output()
	return string(bytes.TrimSpace(output))
}

// process is a program that ends with the test at the latest, and its children with it.
type process struct {
	*exec.Cmd
	exited chan struct{}
}

func (s *session) start(cmd *exec.Cmd) *process {
	log, err := os.CreateTemp(s.user, "log-")
	require.NoError(s.t, err)
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	require.NoError(s.t, cmd.Start())
	p := &process{cmd, make(chan struct{})}
	go func() {
		_ = cmd.Wait()
		close(p.exited)
	}()
	s.t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM)
		if !p.exitsWithin(10 * time.Second) {
			_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		}
		if output, _ := os.ReadFile(log.Name()); s.t.Failed() && len(output) > 0 {
			s.t.Logf("%s printed:\n%s", cmd.Args[0], output)
		}
	})
	return p
}

func (p *process) exitsWithin(limit time.Duration) bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(limit):
		return false
	}
}

// serve starts a server, and gives the line that it writes to descriptor 3 when it is ready.
func (s *session) serve(args ...string) string {
	reader, writer, err := os.Pipe()
	require.NoError(s.t, err)
	defer reader.Close()
	cmd := s.command(args...)
	cmd.ExtraFiles = []*os.File{writer}
	s.start(cmd)
	require.NoError(s.t, writer.Close())
	require.NoError(s.t, reader.SetReadDeadline(time.Now().Add(waitLimit)))
	line, err := bufio.NewReader(reader).ReadString('\n')
	require.NoError(s.t, err, args[0])
	return strings.TrimSpace(line)
}

func (s *session) waitFor(what string, happened func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(waitLimit); !happened(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatal("timed out waiting for " + what)
		}
	}
}
