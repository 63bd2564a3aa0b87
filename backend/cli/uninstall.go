package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/keeper"
)

func (in *invocation) uninstall() *cobra.Command {
	var yes, restoreBin, count bool
	command := &cobra.Command{
		Use: "uninstall", Short: "Remove Keeper from DSH: the bridge, the login entry and the notification keys", Args: cobra.NoArgs,
		Long: "Remove Keeper from DSH: the bridge, the login entry and, on Windows, the notification keys.\n" +
			"Conversations, snapshots, settings, Keeper's bin and the program itself stay.\n" +
			"Without --home, it covers the home that the window was set to as well as DSH's own.",
		RunE: func(*cobra.Command, []string) error {
			uninstall, passedOver, err := in.toUninstall()
			if err != nil {
				return failure{err}
			}
			for _, home := range uninstall.Homes {
				defer func() { _ = home.Close() }()
			}
			ctx, stop := interruptible()
			defer stop()
			uninstall.RestoreBin = restoreBin
			if count {
				return failed(in.countBinEntries(ctx, uninstall.Homes))
			}
			for _, why := range passedOver {
				in.tell("passed over: %s", why)
			}
			if yes {
				return failed(in.reportRemoval(uninstall.Apply(ctx, in.progress("Restoring")), false))
			}
			return failed(in.reportRemoval(uninstall.Preview(ctx), restoreBin))
		},
	}
	flags := command.Flags()
	flags.BoolVarP(&yes, "yes", "y", false, "remove it; without this, only preview it")
	flags.BoolVar(&restoreBin, "restore-bin", false, "first put back what was deleted into Keeper's bin")
	flags.BoolVar(&count, "bin-entries", false, "change nothing, and print only the number of entries that --restore-bin would take")
	command.MarkFlagsMutuallyExclusive("bin-entries", "yes")
	command.MarkFlagsMutuallyExclusive("bin-entries", "restore-bin")
	return command
}

// toUninstall needs no home, because an uninstaller must also succeed once DSH is gone.
func (in *invocation) toUninstall() (_ keeper.Uninstall, passedOver []*keeper.Reason, _ error) {
	if in.Demo {
		// Nothing that is done to a sample reaches the user's system.
		sample, err := keeper.OpenSample()
		return keeper.Uninstall{Homes: []*keeper.Service{sample}}, nil, err
	}
	folders := []string{in.Home}
	if in.Home == "" && in.desktop.PickedHome != nil {
		folders = slices.Compact([]string{in.desktop.PickedHome(), ""})
	}
	homes, passedOver := keeper.OpenExisting(folders...)
	if in.Home != "" && len(passedOver) > 0 {
		return keeper.Uninstall{}, nil, passedOver[0]
	}
	return keeper.Uninstall{Homes: homes, Registrations: in.desktop.Registrations}, passedOver, nil
}

func (in *invocation) countBinEntries(ctx context.Context, homes []*keeper.Service) error {
	count := 0
	for _, home := range homes {
		entries, err := home.Restorable(ctx)
		if err != nil {
			return err
		}
		count += len(entries)
	}
	_, err := fmt.Fprintln(in.stdout, count)
	return err
}

// reportRemoval also says what stays. In a preview of a restore, the entries that it takes are still counted.
func (in *invocation) reportRemoval(removal keeper.Removal, willRestore bool) error {
	for _, home := range removal.Homes {
		for _, problem := range home.Problems {
			in.tell("warning: %s", problem)
		}
	}
	plan := keeper.Plan{Items: removal.Items}
	if in.json {
		return cmp.Or(in.printJSON(removal), in.judge(plan))
	}
	err := in.report(plan)
	for _, home := range removal.Homes {
		in.say("")
		in.say("Conversations, snapshots and settings stay in %s.", home.Home)
		in.say("A conversation in the system's Recycle Bin or Trash needs Keeper to go back into DSH.")
		if home.BinEntries > 0 {
			in.say("Entries in Keeper's bin, %s: %d.", home.Bin, home.BinEntries)
		}
		if home.Restorable > 0 && !willRestore {
			in.say("Only Keeper can put them back in DSH: 'dsh-keeper uninstall --yes --restore-bin' does.")
		}
		if copies := home.BinEntries - home.Restorable; copies > 0 {
			in.say("Entries that --restore-bin leaves there, such as copies of what a repair or a rewind replaced: %d.", copies)
		}
		if home.Queued > 0 {
			in.say("Queued changes that have not been made: %d. 'dsh-keeper queue run' makes them once DSH has exited.", home.Queued)
		}
	}
	return err
}
