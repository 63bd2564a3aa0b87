package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// linuxLayout says where the app's files go, in the .deb or in a user's own folders.
type linuxLayout struct {
	program, data string
	// zshFolder is under data. Debian has its own name for it.
	zshFolder string
	// startedAs is the program as the desktop entry names it.
	startedAs string
}

// A desktop entry escapes a path twice: within its quotes, and then as a value.
var escapeForExec = strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", `$`, `\\$`, `%`, `%%`)

func installOnLinux(home, command string) error {
	return linuxLayout{
		program:   command,
		data:      cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")),
		zshFolder: "zsh/site-functions",
		startedAs: `"` + escapeForExec.Replace(command) + `"`,
	}.write()
}

// window is where the program looks for the window's, relative to itself.
func (l linuxLayout) window() string {
	return filepath.Join(filepath.Dir(l.program), "..", "lib", "dsh-keeper", windowProgram)
}

func (l linuxLayout) write() error {
	app, err := os.ReadFile(appPath())
	if err != nil {
		return err
	}
	window, err := os.ReadFile(built(windowProgram))
	if err != nil {
		return err
	}
	inData := func(path string) string { return filepath.Join(l.data, path) }
	return inOrder(
		func() error { return writeProgram(l.window(), window) },
		func() error { return writeProgram(l.program, app) },
		func() error {
			return copyFile("build/icons/app.svg", inData("icons/hicolor/scalable/apps/dsh-keeper.svg"))
		},
		func() error {
			return copyFile("backend/tray/desktop/icons/app.png", inData("icons/hicolor/128x128/apps/dsh-keeper.png"))
		},
		func() error {
			return fillIn("build/linux/dsh-keeper.desktop", inData("applications/dsh-keeper.desktop"), map[string]string{"PROGRAM": l.startedAs})
		},
		func() error { return writeNotices(inData("doc/dsh-keeper/"+noticesName), productionTags) },
		func() error { return writeCompletion("bash", inData("bash-completion/completions/dsh-keeper")) },
		func() error { return writeCompletion("fish", inData("fish/vendor_completions.d/dsh-keeper.fish")) },
		func() error { return writeCompletion("zsh", inData(l.zshFolder+"/_dsh-keeper")) },
	)
}

func writeCompletion(shell, path string) error {
	script, err := program(appPath(), "completion", shell).prepare().Output()
	if err != nil {
		return fmt.Errorf("dsh-keeper completion %s: %w", shell, err)
	}
	return writeFile(path, script)
}
