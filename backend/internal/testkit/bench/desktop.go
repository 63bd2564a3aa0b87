//go:build linux

package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/godbus/dbus/v5/prop"
)

const (
	patience                  = 2 * time.Minute
	screenWidth, screenHeight = 1280, 860
)

// desktop is a private display, bus, window manager and tray.
type desktop struct {
	env     []string
	started []*exec.Cmd
	// screen is the display's memory, an XWD file.
	screen []byte
	icon   atomic.Pointer[dbus.BusObject]
}

// onDesktop ends every program on the desktop when use returns.
func (b *bench) onDesktop(use func(*desktop)) {
	// A socket's path must be short.
	sockets := must(os.MkdirTemp("", "bench-"))
	defer os.RemoveAll(sockets)
	d := &desktop{env: append(b.environment(), "XDG_RUNTIME_DIR="+sockets, "TMPDIR="+sockets, "GIO_USE_VFS=local", "GSETTINGS_BACKEND=memory", "NO_AT_BRIDGE=1")}
	defer d.close()
	d.env = append(d.env, "DISPLAY=:"+d.firstLine("Xvfb", "-displayfd", "1", "-screen", "0", fmt.Sprintf("%dx%dx24", screenWidth, screenHeight), "-nolisten", "tcp", "-noreset", "-fbdir", sockets))
	file := must(os.Open(filepath.Join(sockets, "Xvfb_screen0")))
	defer file.Close()
	d.screen = must(syscall.Mmap(int(file.Fd()), 0, int(must(file.Stat()).Size()), syscall.PROT_READ, syscall.MAP_SHARED))
	defer func() { _ = syscall.Munmap(d.screen) }()
	b.startOnList()
	address := d.firstLine("dbus-daemon", "--session", "--nofork", "--print-address", "--address=unix:dir="+sockets)
	d.env = append(d.env, "DBUS_SESSION_BUS_ADDRESS="+address)
	bus := must(dbus.Connect(address))
	defer bus.Close()
	d.offerTray(bus)
	d.start(d.command("openbox", "--sm-disable"))
	await("the window manager", func() bool { return d.xdotool("get_num_desktops") != "" })
	use(d)
}

// offerTray claims to show tray icons. Without that, closing Keeper's window would quit it.
func (d *desktop) offerTray(bus *dbus.Conn) {
	const name, path = "org.kde.StatusNotifierWatcher", "/StatusNotifierWatcher"
	check(bus.ExportMethodTable(map[string]any{"RegisterStatusNotifierItem": func(sender dbus.Sender, item string) *dbus.Error {
		d.icon.Store(new(bus.Object(string(sender), dbus.ObjectPath(item))))
		return nil
	}}, path, name))
	must(prop.Export(bus, path, prop.Map{name: {"IsStatusNotifierHostRegistered": {Value: true}}}))
	must(bus.RequestName(name, 0))
}

func (d *desktop) clickIcon() {
	await("the icon", func() bool { return d.icon.Load() != nil })
	check((*d.icon.Load()).Call("org.kde.StatusNotifierItem.Activate", 0, int32(0), int32(0)).Err)
}

// showsRows looks for lines of text where a list's first rows are. A page that is still reading has none there.
// Asking the page instead, through accessibility, would slow it.
func (d *desktop) showsRows() bool {
	const left, right, top, bottom, leastLines = 320, 560, 220, 400, 3
	pixels := d.screen[len(d.screen)-4*screenWidth*screenHeight:]
	lines, inLine := 0, false
	for y := top; y < bottom; y++ {
		var dark, light bool
		for x := left; x < right; x++ {
			green := pixels[4*(y*screenWidth+x)+1]
			dark, light = dark || green < 100, light || green > 200
		}
		if dark && light && !inLine {
			lines++
		}
		inLine = dark && light
	}
	return lines >= leastLines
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
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			panic("timed out waiting for " + what)
		}
	}
}
