package main

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
)

// systemPackage is something that a Linux system supplies. It is looked for by what it gives, so that any
// distribution's copy counts, and is installed under its Debian name.
type systemPackage struct {
	debian  string
	present func() bool
}

var (
	compilerPackages = []systemPackage{
		{"gcc", hasProgram("gcc")},
		{"libc6-dev", hasFile("/usr/include/stdlib.h")},
	}
	windowPackages = slices.Concat(compilerPackages, []systemPackage{
		{"pkg-config", hasProgram("pkg-config")},
		{"libgtk-3-dev", hasLibrary("gtk+-3.0")},
		{"libwebkit2gtk-4.1-dev", hasLibrary("webkit2gtk-4.1")},
	})
	displayPackages = []systemPackage{
		{"xvfb", hasProgram("Xvfb")},
		{"xauth", hasProgram("xauth")},
		{"dbus", hasProgram("dbus-daemon")},
		{"fonts-noto-cjk", func() bool { return program("fc-list", "Noto Sans CJK SC").answer() != "" }},
	}
	chromiumNames   = []string{"chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"}
	chromium        = systemPackage{chromiumPackage(), hasProgram(chromiumNames...)}
	entryValidator  = systemPackage{"desktop-file-utils", hasProgram("desktop-file-validate")}
	goTestPackages  = []systemPackage{chromium, entryValidator}
	browserPackages = slices.Concat(displayPackages, []systemPackage{chromium})
	desktopPackages = slices.Concat(displayPackages, []systemPackage{
		{"dunst", hasProgram("dunst")},
		{"openbox", hasProgram("openbox")},
		{"xdotool", hasProgram("xdotool")},
		{"x11-utils", hasProgram("xprop")},
		{"at-spi2-core", hasFile("/usr/share/dbus-1/services/org.a11y.Bus.service")},
	})
	packageTestPackages = slices.Concat(desktopPackages, debPackages, installerPackages, winePackages, []systemPackage{
		entryValidator, {"libglib2.0-bin", hasProgram("gio")}, {"git", hasProgram("git")},
	})
)

// chromiumPackage prefers the headless shell, which opens a page in far less time. Ubuntu does not have it.
func chromiumPackage() string {
	if exists("/etc/dpkg/origins/ubuntu") {
		return "chromium"
	}
	return "chromium-headless-shell"
}

func hasProgram(anyOf ...string) func() bool {
	return func() bool { return slices.ContainsFunc(anyOf, onPath) }
}

func hasFile(path string) func() bool { return func() bool { return exists(path) } }

func hasLibrary(name string) func() bool {
	return func() bool { return program("pkg-config", "--modversion", name).answer() != "" }
}

func absent(packages []systemPackage) []string {
	var names []string
	for _, p := range packages {
		if !slices.Contains(names, p.debian) && !p.present() {
			names = append(names, p.debian)
		}
	}
	return names
}

func needPackages(packages []systemPackage) error {
	if runtime.GOOS != "linux" {
		return nil
	}
	names := absent(packages)
	install := append([]string{"apt-get", "install", "--yes", "--no-install-recommends"}, names...)
	switch {
	case len(names) == 0:
		return nil
	case !onPath("apt-get"):
		return fmt.Errorf("install your system's counterparts of these Debian packages: %s", strings.Join(names, " "))
	case os.Geteuid() != 0:
		return missing("system packages", "sudo "+strings.Join(install, " "))
	}
	// One unreachable source fails the update, yet the others may hold all that is needed.
	if err := program("apt-get", "update", "-qq").run(); err != nil {
		fmt.Println(err)
	}
	return program(append(install, "-qq")...).with("DEBIAN_FRONTEND=noninteractive").run()
}

func needWindowLibraries() error {
	if runtime.GOOS == "darwin" {
		return needCompiler()
	}
	return needPackages(windowPackages)
}

// needCompiler is for cgo, which the race detector uses on every system.
func needCompiler() error {
	switch {
	case runtime.GOOS == "windows" && !onPath("gcc"):
		return missing("a C compiler for the race detector", "winget install BrechtSanders.WinLibs.POSIX.UCRT")
	case runtime.GOOS == "darwin" && program("xcode-select", "--print-path").answer() == "":
		return missing("Apple's command line tools", "xcode-select --install")
	}
	return needPackages(compilerPackages)
}

func missing(what, how string) error {
	return fmt.Errorf("this needs %s. Run the following, then try again:\n\n    %s", what, how)
}
