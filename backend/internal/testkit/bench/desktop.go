//go:build linux

package main

import (
	"bufio"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/godbus/dbus/v5/prop"
)

const patience = 90 * time.Second

// desktop is a private display, bus, window manager and tray.
type desktop struct {
	env     []string
	started []*exec.Cmd
}

// onDesktop ends every program on the desktop when use returns.
func (b *bench) onDesktop(use func(*desktop)) {
	// A socket's path must be short.
	sockets := must(os.MkdirTemp("", "bench-"))
	defer os.RemoveAll(sockets)
	d := &desktop{env: append(b.environment(), "XDG_RUNTIME_DIR="+sockets, "TMPDIR="+sockets, "GIO_USE_VFS=local", "GSETTINGS_BACKEND=memory", "NO_AT_BRIDGE=1")}
	defer d.close()
	d.env = append(d.env, "DISPLAY=:"+d.firstLine("Xvfb", "-displayfd", "1", "-screen", "0", "1280x860x24", "-nolisten", "tcp", "-noreset"))
	address := d.firstLine("dbus-daemon", "--session", "--nofork", "--print-address", "--address=unix:dir="+sockets)
	d.env = append(d.env, "DBUS_SESSION_BUS_ADDRESS="+address)
	bus := must(dbus.Connect(address))
	defer bus.Close()
	offerTray(bus)
	d.start(d.command("openbox", "--sm-disable"))
	await("the window manager", func() bool { return d.xdotool("get_num_desktops") != "" })
	use(d)
}

// offerTray claims to show tray icons. Without that, closing Keeper's window would quit it.
func offerTray(bus *dbus.Conn) {
	const name, path = "org.kde.StatusNotifierWatcher", "/StatusNotifierWatcher"
	check(bus.ExportMethodTable(map[string]any{"RegisterStatusNotifierItem": func(string) *dbus.Error { return nil }}, path, name))
	must(prop.Export(bus, path, prop.Map{name: {"IsStatusNotifierHostRegistered": {Value: true}}}))
	must(bus.RequestName(name, 0))
}

func (d *desktop) command(args ...string) *exec.Cmd {
	command := exec.Command(args[0], args[1:]...)
	command.Env, command.SysProcAttr = d.env, &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
	return command
}

func (d *desktop) start(command *exec.Cmd) (pid int) {
	check(command.Start())
	d.started = append(d.started, command)
	return command.Process.Pid
}

// firstLine starts a server, and gives what it prints once it is ready.
func (d *desktop) firstLine(args ...string) string {
	command := d.command(args...)
	output := bufio.NewReader(must(command.StdoutPipe()))
	d.start(command)
	return strings.TrimSpace(must(output.ReadString('\n')))
}

func (d *desktop) xdotool(args ...string) string {
	output, _ := d.command(append([]string{"xdotool"}, args...)...).Output()
	return strings.TrimSpace(string(output))
}

func (d *desktop) window() string {
	return d.xdotool("search", "--onlyvisible", "--name", "^(DSH Keeper|Bare)$")
}

func (d *desktop) closeWindow() {
	d.xdotool("windowactivate", "--sync", d.window(), "key", "alt+F4")
	await("the window to close", func() bool { return d.window() == "" })
}

func (d *desktop) close() {
	for _, started := range slices.Backward(d.started) {
		group := -started.Process.Pid
		_ = syscall.Kill(group, syscall.SIGTERM)
		force := time.AfterFunc(5*time.Second, func() { _ = syscall.Kill(group, syscall.SIGKILL) })
		_ = started.Wait()
		force.Stop()
	}
}

func await(what string, happened func() bool) {
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			panic("timed out waiting for " + what)
		}
	}
}
