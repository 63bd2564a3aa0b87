package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
)

const windowsCompiler = "x86_64-w64-mingw32-gcc"

var winePackages = []systemPackage{
	{"wine", hasProgram("wine")},
	// Debian's wine is a script that is of no use without this.
	{"wine64", func() bool { return program("wine", "--version").answer() != "" }},
	{"gcc-mingw-w64-x86-64-win32", hasProgram(windowsCompiler)},
	{"xvfb", hasProgram("Xvfb")},
}

// winePrefix is a throwaway Windows with a display of its own. Go programs run in it unchanged.
type winePrefix struct {
	folder string
	// env is what `wine` needs in order to use this prefix.
	env []string
}

// openWine makes the one prefix of this run, which takes seconds and 700 MB.
var openWine = sync.OnceValues(func() (winePrefix, error) {
	if runtime.GOOS != "linux" {
		return winePrefix{}, errOtherSystem
	}
	if err := needPackages(winePackages); err != nil {
		return winePrefix{}, err
	}
	folder, err := os.MkdirTemp(memoryFolder(), "dsh-keeper-wine-")
	if err != nil {
		return winePrefix{}, err
	}
	atExit = append(atExit, func() { _ = os.RemoveAll(folder) })
	display, closeDisplay, err := openDisplay()
	if err != nil {
		return winePrefix{}, err
	}

	prefix := winePrefix{folder: folder, env: []string{
		"WINEPREFIX=" + folder, "DISPLAY=" + display, "WINEDEBUG=-all",
		// No .NET, no browser engine, and no shortcuts in the user's own menus.
		"WINEDLLOVERRIDES=mscoree=;mshtml=;winemenubuilder.exe=",
		"XDG_DATA_HOME=" + filepath.Join(folder, "data"),
		// Wine spells file names in the locale's encoding.
		"LC_ALL=C.UTF-8",
	}}
	atExit = append(atExit, closeDisplay, prefix.shutDown)
	return prefix, prefix.boot()
})

// withFixedHeap is for a command that starts Wine, itself or through others. Debian's Wine has no preloader, so once in
// some thousand starts Linux puts its heap on a page that Windows reserves. A container may not allow the cure.
func withFixedHeap(c command) command {
	fixed := []string{"setarch", "--addr-no-randomize"}
	if program(append(fixed, "true")...).prepare().Run() == nil {
		c.args = slices.Concat(fixed, c.args)
	}
	return c
}

// driveC gives the place of a Windows path, such as "windows", "system32", in this system's files.
func (p winePrefix) driveC(names ...string) string {
	return filepath.Join(append([]string{p.folder, "drive_c"}, names...)...)
}

// addLibrary compiles a C file into a DLL that every program in the prefix can load.
func (p winePrefix) addLibrary(name, source string, flags ...string) error {
	return program(slices.Concat([]string{windowsCompiler, "-shared", "-o", p.driveC("windows", "system32", name), source}, flags)...).run()
}

func (p winePrefix) boot() error {
	// Wine's services inherit this output. Were it a pipe, its reader would wait for them to end.
	log, err := os.Create(filepath.Join(p.folder, "boot.log"))
	if err != nil {
		return err
	}
	defer log.Close()
	for _, args := range [][]string{
		// Otherwise Wine shuts down and starts again between programs.
		{"wineserver", "--persistent"},
		{"wine", "wineboot", "--init"},
		// Wine 8 poses as Windows 7, on which Go treats long paths differently.
		{"wine", "winecfg", "-v", "win10"},
		// Any window keeps Wine's desktop running. Otherwise a test would start it, and lend it its output.
		{"wine", "start", "/min", "notepad"},
	} {
		// Wine links a new user's Desktop and Documents to those in HOME.
		step := withFixedHeap(program(args...)).with(slices.Concat(p.env, []string{"HOME=" + p.folder})...).prepare()
		step.Stdout, step.Stderr = log, log
		if err := step.Run(); err != nil {
			said, _ := os.ReadFile(log.Name())
			return fmt.Errorf("%s: %w\n%s", strings.Join(args, " "), err, said)
		}
	}
	return p.addLibrary("bcryptprimitives.dll", gapsFolder+"/gaps.c", "-ladvapi32", "-lntdll")
}

func (p winePrefix) shutDown() {
	for _, flag := range []string{"--kill", "--wait"} {
		program("wineserver", flag).with(p.env...).answer()
	}
}

func openDisplay() (name string, stop func(), err error) {
	server := program("Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24", "-nolisten", "tcp", "-noreset").prepare()
	output, err := server.StdoutPipe()
	if err != nil {
		return "", nil, err
	}
	if err := server.Start(); err != nil {
		return "", nil, err
	}
	stop = func() { _, _ = server.Process.Signal(syscall.SIGTERM), server.Wait() }
	number, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		stop()
		return "", nil, fmt.Errorf("the display (Xvfb) did not start: %w", err)
	}
	return ":" + strings.TrimSpace(number), stop, nil
}
