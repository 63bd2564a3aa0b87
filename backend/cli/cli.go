// Package cli is the command line. Every command goes through the same service as the window.
package cli

import (
	"cmp"
	"errors"
	"io"

	"dsh-keeper/backend/internal/capability/uninstall"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/system/logbook"
	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/keeper"
)

const (
	exitError = 1
	exitUsage = 2
)

// Launch is a command line that names no command. A Keeper that already runs is handed it as JSON.
type Launch struct {
	// Home is empty unless --home was given.
	Home string
	Demo bool
	// Hidden starts in the tray alone, unless there is a Target.
	Hidden bool
	Target Target
	// WindowOf is the address of the tray that started this process as its window.
	WindowOf string `json:"-"`
}

// StaysInTray says that the launch opens no window.
func (l Launch) StaysInTray() bool { return l.Hidden && l.Target == Target{} || l.Target.TestAlert }

// Target is where the window opens, from a launch, the tray's menu or a notification. It reaches the page as it is, and
// its zero value leaves the window where it was. Any program of the user's can send one, so it may show but never confirm.
type Target struct {
	Panel string `json:"panel,omitempty"`
	// Conversation is a whole id.
	Conversation string `json:"conversation,omitempty"`
	// Dialog is one to open for that conversation: at a Message's id or, for its changes, at a Turn.
	Dialog  string `json:"dialog,omitempty"`
	Message string `json:"message,omitempty"`
	Turn    int    `json:"turn,omitempty"`
	// FromDSH says that the user clicked in DSH's page, and goes back there when the dialog ends.
	FromDSH bool `json:"fromDsh,omitempty"`
	// PreferDSH shows the conversation in DSH instead, where the bridge can.
	PreferDSH bool `json:"preferDsh,omitempty"`
	// Reject and Stop name a wait of the conversation. The click ends that wait, and shows nothing.
	Reject string `json:"reject,omitempty"`
	Stop   string `json:"stop,omitempty"`
	// TestAlert sends the test alert. The window opens only if that fails.
	TestAlert bool `json:"testAlert,omitempty"`
}

// Version is set at link time: -ldflags "-X dsh-keeper/backend/cli.Version=1.2.3".
var Version = "dev"

// Desktop is what the commands need of the user's desktop. Any part may be left out.
type Desktop struct {
	OpenWindow func(Launch) error
	// PickedHome gives the home that the window was set to, or "".
	PickedHome    func() string
	Registrations []uninstall.Registration
}

// errIncomplete ends a command whose results already say which items were skipped or failed.
var errIncomplete = errors.New("some items were skipped or failed")

// failure marks an error of the work itself. Any other error comes from the arguments.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

func failed(err error) error {
	if err == nil {
		return nil
	}
	return failure{err}
}

// invocation is one run of the program.
type invocation struct {
	Launch
	desktop        Desktop
	json           bool
	stdout, stderr io.Writer
	service        *keeper.Service
}

// Run runs one command line on this desktop, and gives its exit status. With no command, it calls OpenWindow.
func (d Desktop) Run(args []string, stdout, stderr io.Writer) int {
	in := &invocation{desktop: d, stdout: stdout, stderr: stderr}
	root := in.root()
	root.SetOut(stdout)
	// Run reports the errors. Cobra's remark after each Tab would land on PowerShell's prompt.
	root.SetErr(io.Discard)
	in.addCompletion(root)
	addHelp(root)
	args = commandFirst(args)
	root.SetArgs(args)
	named, _, _ := root.Find(args)
	defer logbook.Start(Version, cmp.Or(nameOf(named), roleOf(args)))()
	command, err := root.ExecuteC()
	cause, isFailure := errors.AsType[failure](err)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errIncomplete):
		return exitError
	case isFailure:
		logbook.Log().Error("failed", "error", cause.error)
		in.tell("dsh-keeper: %s", wording.Of(cause.error))
		if errors.Is(cause.error, layout.ErrHomeMissing) {
			in.tell("Name DSH's home with --home, or try Keeper on a sample with --demo.")
		}
		return exitError
	}
	in.explainUsage(command, err)
	return exitUsage
}
