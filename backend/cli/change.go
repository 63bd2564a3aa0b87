package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/capability/doctor"
	"dsh-keeper/backend/internal/capability/handover"
	"dsh-keeper/backend/internal/capability/rewind"
	"dsh-keeper/backend/internal/change"
)

// changing makes a command that previews a request, or applies it when given --yes. Its arguments are the IDs.
func (in *invocation) changing(use, short string, args cobra.PositionalArgs, pool conversations.Pool, request change.Request) *cobra.Command {
	return in.changingWith(use, short, args, func(ctx context.Context, typed []string) (_ change.Request, err error) {
		request.Selected().IDs, err = in.service.Conversations.Resolve(ctx, pool, typed)
		return request, err
	})
}

func (in *invocation) changingWith(use, short string, args cobra.PositionalArgs, ask func(context.Context, []string) (change.Request, error)) *cobra.Command {
	var yes bool
	var command *cobra.Command
	command = in.command(use, short, args, func(ctx context.Context, typed []string) error {
		request, err := ask(ctx, typed)
		var keys []string
		if files, _ := command.Flags().GetStringArray(fileFlag); err == nil && len(files) > 0 {
			keys, err = in.tickOnly(ctx, request, files)
		}
		if err != nil {
			return err
		}
		var plan change.Plan
		switch {
		case !yes:
			plan, err = in.service.Preview(ctx, request)
		case keys != nil:
			plan, err = in.service.Confirm(ctx, request, keys, in.progress("Working"))
		default:
			plan, err = in.service.Apply(ctx, request, in.progress("Working"))
		}
		if err == nil && yes && request.Action() == doctor.Repair {
			// Or the warnings that follow would name the files that were just repaired.
			err = in.service.Refresh(ctx)
		}
		if err != nil {
			return err
		}
		removes := func(item change.Result) bool { return item.Status == change.Planned && item.Bytes > 0 }
		if where := destinations[change.DestinationOf(request)]; where != "" && !in.json && slices.ContainsFunc(plan.Items, removes) {
			defer in.say("%s", where)
		}
		if redo, isRedo := request.(*rewind.RedoRequest); isRedo {
			return in.reportCreated(handover.Item{Result: plan.Items[0], NewID: redo.NewID()})
		}
		return in.report(plan)
	})
	command.Flags().BoolVarP(&yes, "yes", "y", false, "make the change; without this, only preview it")
	return command
}

var destinations = map[string]string{
	"recycle":   "What is removed would go to the system's bin. --to chooses another place.",
	"bin":       "What is removed would go to Keeper's bin.",
	"permanent": "What is removed would be gone for good.",
}

// atOnce makes a command that acts on its IDs with no preview.
func (in *invocation) atOnce(use, short string, pool conversations.Pool, act func(context.Context, []string) ([]change.Result, error)) *cobra.Command {
	return acceptYes(in.command(use, short, cobra.MinimumNArgs(1), func(ctx context.Context, typed []string) error {
		return in.actOn(ctx, pool, typed, act)
	}))
}

func (in *invocation) actOn(ctx context.Context, pool conversations.Pool, typed []string, act func(context.Context, []string) ([]change.Result, error)) error {
	ids, err := in.service.Conversations.Resolve(ctx, pool, typed)
	if err != nil {
		return err
	}
	items, err := act(ctx, ids)
	if err != nil {
		return err
	}
	return in.report(change.Plan{Items: items})
}

// acceptYes lets a script pass --yes to every command that changes something.
func acceptYes(command *cobra.Command) *cobra.Command {
	command.Flags().BoolP("yes", "y", false, "not needed: this command acts at once")
	return command
}
