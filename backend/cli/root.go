package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"
)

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
				return failed(in.printLine(map[string]string{"version": Version}, "dsh-keeper "+Version))
			}
			if err := in.Target.check(); err != nil {
				return err
			}
			return failed(in.desktop.OpenWindow(in.Launch))
		},
	}
	flags := root.PersistentFlags()
	flags.StringVar(&in.Home, "home", "", "the `folder` that is DSH's home (default: $DSH_HOME, else ~/.dsh)")
	flags.BoolVar(&in.json, "json", false, "print the result as JSON")
	flags.BoolVar(&in.Demo, "demo", false, "use a sample home, made anew in a temporary folder for this run")
	root.Flags().BoolVar(&in.Hidden, "hidden", false, "start in the tray, with the window closed")
	in.Target.addFlags(root)
	root.Flags().StringVar(&in.WindowOf, WindowFlag, "", "")
	_ = root.Flags().MarkHidden(WindowFlag)
	root.Flags().BoolVar(&version, "version", false, "print Keeper's version")
	root.MarkFlagsMutuallyExclusive("home", "demo")
	root.AddCommand(
		in.list(), in.check(), in.host(), in.archive(), in.unarchive(), in.delete(),
		in.clean(), in.snapshots(), in.bin(), in.queue(), in.config(), in.bridge(), in.watch(),
		in.move(), in.relink(), in.export(), in.importZip(), in.repair(), in.search(), in.usage(), in.prices(),
		in.uninstall(), in.selfTest(), in.log(), in.show(), in.handover(), in.rewind(), in.checkpoint(), in.backup(), in.plugins(),
		in.changes(), in.file(), in.redo(),
	)
	root.AddCommand(in.disk(), in.attachments(), in.generations())
	root.AddCommand(in.reject(), in.stop(), in.startup())
	root.AddCommand(slices.Concat(in.marks(), in.labels(), in.autoArchiveCommands())...)
	return root
}

// opensWindow says that a command line asks for the window, and so has nothing to print.
func opensWindow(args []string) bool {
	root := new(invocation).root()
	// --help is not among the flags yet, and so is an error here.
	return root.ParseFlags(args) == nil && root.Flags().NArg() == 0 && root.ValidateFlagGroups() == nil && !root.Flags().Changed("version")
}
