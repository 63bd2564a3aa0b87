package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/internal/capability/uninstall"
	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/keeper"
)

func (in *invocation) uninstall() *cobra.Command {
	var yes, restoreBin, count bool
	var language languageFlag
	command := &cobra.Command{
		Use: "uninstall", Short: "Remove Keeper from DSH: the bridge, the login entry and the notification keys", Args: cobra.NoArgs,
		Long: "Remove Keeper from DSH: the bridge, the login entry and, on Windows, the notification keys.\n" +
			"Conversations, snapshots, settings, Keeper's bin and the program itself stay.\n" +
			"Without --home, it covers the home that the window was set to as well as DSH's own.",
		RunE: func(*cobra.Command, []string) error {
			homes, passedOver, err := in.toUninstall()
			if err != nil {
				return failure{err}
			}
			removal := uninstall.Uninstall{RestoreBin: restoreBin}
			// Nothing that is done to a sample reaches the user's system.
			if !in.Demo {
				removal.Registrations = in.desktop.Registrations
			}
			for _, home := range homes {
				removal.Homes = append(removal.Homes, home.Uninstall)
				defer func() { _ = home.Close() }()
			}
			ctx, stop := interruptible()
			defer stop()
			if count {
				return failed(in.countBinEntries(ctx, homes))
			}
			report := removalReport{invocation: in, language: string(language), willRestore: restoreBin && !yes}
			for _, why := range passedOver {
				in.tell("%s", report.words(wording.New("removal-passed-over").Because(why)))
			}
			if yes {
				return failed(report.print(removal.Apply(ctx, in.progress("Restoring"))))
			}
			return failed(report.print(removal.Preview(ctx)))
		},
	}
	flags := command.Flags()
	flags.BoolVarP(&yes, "yes", "y", false, "remove it; without this, only preview it")
	flags.BoolVar(&restoreBin, "restore-bin", false, "first put back what was deleted into Keeper's bin")
	flags.BoolVar(&count, "bin-entries", false, "change nothing, and print only the number of entries that --restore-bin would take")
	flags.Var(&language, "language", "report in sentences, in place of the table: en or zh-CN")
	command.MarkFlagsMutuallyExclusive("bin-entries", "yes")
	command.MarkFlagsMutuallyExclusive("bin-entries", "restore-bin")
	return command
}

// toUninstall needs no home, because an uninstaller must also succeed once DSH is gone.
func (in *invocation) toUninstall() (homes []*keeper.Service, passedOver []*wording.Reason, _ error) {
	if in.Demo {
		sample, err := keeper.OpenSample()
		return []*keeper.Service{sample}, nil, err
	}
	folders := []string{in.Home}
	if in.Home == "" && in.desktop.PickedHome != nil {
		folders = slices.Compact([]string{in.desktop.PickedHome(), ""})
	}
	homes, passedOver = keeper.OpenExisting(folders...)
	if in.Home != "" && len(passedOver) > 0 {
		return nil, nil, passedOver[0]
	}
	return homes, passedOver, nil
}

func (in *invocation) countBinEntries(ctx context.Context, homes []*keeper.Service) error {
	count := 0
	for _, home := range homes {
		entries, err := home.Bin.Restorable(ctx)
		if err != nil {
			return err
		}
		count += len(entries)
	}
	_, err := fmt.Fprintln(in.stdout, count)
	return err
}
