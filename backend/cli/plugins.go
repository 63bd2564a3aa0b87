package cli

import (
	"context"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/internal/capability/takeover"
	"dsh-keeper/backend/internal/change"
)

var pendingListing = listing[takeover.PendingDelete]{
	captions: "REQUESTED TO ID NAME NOTE",
	cells: func(pending takeover.PendingDelete) []string {
		to, note := "recycle", ""
		if pending.Permanent {
			to = "permanent"
		}
		if pending.Protected {
			note = "The plugin ignores its star or lock."
		} else if !pending.Present {
			note = "It is already gone."
		}
		return []string{date(pending.RequestedAt), to, pending.ID, title(pending.Title), note}
	},
}

func (in *invocation) plugins() *cobra.Command {
	var yes bool
	take := in.command("import [ID...]", "Copy their settings, stars, locks and bin entries into Keeper: these, or all", cobra.ArbitraryArgs,
		func(ctx context.Context, ids []string) (err error) {
			if len(ids) == 0 {
				ids = nil
			}
			var plan change.Plan
			if yes {
				plan.Items, err = in.service.Plugins.Import(ctx, ids, in.progress("Importing"))
			} else {
				plan.Items, err = in.service.Plugins.PreviewImport(ctx, ids)
			}
			if err != nil {
				return err
			}
			return in.report(plan)
		})
	take.Flags().BoolVarP(&yes, "yes", "y", false, "import; without this, only preview it")
	return group("plugins", "The community plugins whose jobs Keeper does",
		in.command("list", "List those still installed, what can be imported, and their pending deletes", cobra.NoArgs, in.printPlugins),
		take,
	)
}

func (in *invocation) printPlugins(ctx context.Context, _ []string) error {
	found, err := in.service.Plugins.Find(ctx)
	if err != nil {
		return err
	}
	in.warn(found.Problems)
	if in.json {
		for _, offer := range found.Offers {
			in.warn(offer.Faults)
		}
		return in.printJSON(found)
	}
	if len(found.Installed) == 0 {
		in.say("None of the four plugins is installed.")
	}
	for _, plugin := range found.Installed {
		in.say("%s is installed in the profile %s. %s", plugin.Package, plugin.Profile, plugin.Reason)
		in.say("To remove it, quit DSH and run: %s", plugin.Remove)
	}
	if len(found.PendingDeletes) > 0 {
		in.say("")
		in.say("While session-manager is installed, it deletes these when DSH next starts:")
		if err := pendingListing.print(in, found.PendingDeletes); err != nil {
			return err
		}
	}
	if len(found.Offers) == 0 {
		return nil
	}
	items, err := in.service.Plugins.PreviewImport(ctx, nil)
	if err != nil {
		return err
	}
	in.say("")
	in.say("'dsh-keeper plugins import --yes' takes:")
	return itemListing.print(in, items)
}
