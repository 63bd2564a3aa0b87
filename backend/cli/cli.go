// Package cli is the command line. Every command goes through the same service as the window.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/keeper"
)

const (
	exitError = 1
	exitUsage = 2
)

// Launch says how the window should open.
type Launch struct {
	// Home is empty unless --home was given.
	Home string
	Demo bool
	// Hidden starts in the tray alone. Open is the id of a conversation to show.
	Hidden bool
	Open   string
}

// Version is set at link time: -ldflags "-X dsh-keeper/backend/cli.Version=1.2.3".
var Version = "dev"

// Desktop is what the commands need of the user's desktop. Any part may be left out.
type Desktop struct {
	OpenWindow func(Launch) error
	// PickedHome gives the home that the window was set to, or "".
	PickedHome    func() string
	Registrations []keeper.Registration

	keepsNoLog bool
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

// Run runs one command line and gives its exit status. With no command, it calls openWindow.
// It keeps no log, and its uninstall reaches only the home: a program's main calls Desktop.Run.
func Run(args []string, stdout, stderr io.Writer, openWindow func(Launch) error) int {
	return Desktop{OpenWindow: openWindow, keepsNoLog: true}.Run(args, stdout, stderr)
}

// Run runs one command line on this desktop, and gives its exit status.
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
	if !d.keepsNoLog {
		command, _, _ := root.Find(args)
		defer keeper.StartLog(Version, cmp.Or(nameOf(command), "window"))()
	}
	command, err := root.ExecuteC()
	cause, isFailure := errors.AsType[failure](err)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errIncomplete):
		return exitError
	case isFailure:
		keeper.Log().Error("failed", "error", cause.error)
		in.tell("dsh-keeper: %s", keeper.AsReason(cause.error))
		if keeper.AsReason(cause.error).Code == "home-missing" {
			in.tell("Name DSH's home with --home, or try Keeper on a sample with --demo.")
		}
		return exitError
	}
	in.explainUsage(command, err)
	return exitUsage
}

// nameOf gives the words that name a command, like "bin list".
func nameOf(command *cobra.Command) string {
	return strings.Join(strings.Fields(command.CommandPath())[1:], " ")
}

// everyCommand gives a command and all below it.
func everyCommand(top *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{top}
	for _, below := range top.Commands() {
		all = append(all, everyCommand(below)...)
	}
	return all
}

func (in *invocation) root() *cobra.Command {
	var version bool
	// Cobra would otherwise refuse a double click in Explorer, which is how most people open the window.
	cobra.MousetrapHelpText = ""
	root := &cobra.Command{
		Use:   "dsh-keeper",
		Short: "Look after DeepSeek Harness conversations. With no command, open the window.",
		Long: "Look after DeepSeek Harness (DSH) conversations. With no command, open the window.\n\n" +
			"Commands that change conversations only preview, unless given --yes.\n" +
			"An ID is a whole id or the unique start of one. A duration is like 90m, 36h or 14d.",
		Args:          cobra.NoArgs,
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			// An unset variable in a script must not fall back to the user's real home.
			if command.Flags().Changed("home") && in.Home == "" {
				return errors.New("--home is empty")
			}
			return nil
		},
		RunE: func(*cobra.Command, []string) error {
			if version {
				return failed(in.printVersion())
			}
			return failed(in.desktop.OpenWindow(in.Launch))
		},
	}
	flags := root.PersistentFlags()
	flags.StringVar(&in.Home, "home", "", "the `folder` that is DSH's home (default: $DSH_HOME, else ~/.dsh)")
	flags.BoolVar(&in.json, "json", false, "print the result as JSON")
	flags.BoolVar(&in.Demo, "demo", false, "use a sample home, made anew in a temporary folder for this run")
	root.Flags().BoolVar(&in.Hidden, "hidden", false, "start in the tray, with the window closed")
	root.Flags().StringVar(&in.Open, "open", "", "show the conversation with this whole `id`")
	root.Flags().BoolVar(&version, "version", false, "print Keeper's version")
	root.MarkFlagsMutuallyExclusive("home", "demo")
	root.AddCommand(
		in.list(), in.check(), in.host(), in.archive(), in.unarchive(), in.delete(),
		in.clean(), in.snapshots(), in.bin(), in.queue(), in.config(), in.bridge(), in.watch(),
		in.move(), in.relink(), in.export(), in.importZip(), in.repair(), in.search(), in.usage(), in.prices(),
		in.uninstall(), in.selfTest(), in.log(),
	)
	root.AddCommand(slices.Concat(in.marks(), in.viewerCommands(), in.rewindCommands(), in.autoArchiveCommands())...)
	return root
}

// command makes a command that works on the open home. Ctrl+C stops it after the current item.
func (in *invocation) command(use, short string, args cobra.PositionalArgs, work func(ctx context.Context, args []string) error) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: args, RunE: func(_ *cobra.Command, args []string) (err error) {
		if in.service, err = in.open(); err != nil {
			return failure{err}
		}
		defer func() { _ = in.service.Close() }()
		ctx, stop := interruptible()
		defer stop()
		in.service.OnReading(in.progress("Reading"))
		err = work(ctx, args)
		for _, problem := range in.service.Problems() {
			in.tell("warning: %s", problem)
		}
		return failed(err)
	}}
}

func (in *invocation) open() (*keeper.Service, error) {
	if in.Demo {
		return keeper.OpenSample()
	}
	return keeper.Open(in.Home)
}

func interruptible() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
}

func (in *invocation) printVersion() error {
	if in.json {
		return in.printJSON(map[string]string{"version": Version})
	}
	_, err := fmt.Fprintln(in.stdout, "dsh-keeper", Version)
	return err
}

// group makes a command that only holds others.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	parent := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: needsSubcommand}
	parent.AddCommand(commands...)
	return parent
}
