package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/internal/capability/alerts"
	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/jsonx"
)

func (in *invocation) reject() *cobra.Command {
	return in.interrupting(alerts.ActionReject, "Refuse the approval that a conversation or its subagent waits for")
}

func (in *invocation) stop() *cobra.Command {
	return in.interrupting(alerts.ActionStop, "Cancel the running turn of a conversation, and those of its subagents")
}

func (in *invocation) interrupting(action, short string) *cobra.Command {
	request := alerts.Request{Action: action}
	command := in.command(action+" ID", short, cobra.ExactArgs(1), func(ctx context.Context, typed []string) error {
		ids, err := in.service.Conversations.Resolve(ctx, conversations.PoolConversations, typed)
		if err != nil {
			return err
		}
		request.ID = ids[0]
		items, err := in.service.Alerts.Interrupt(ctx, request)
		if err != nil {
			return err
		}
		plan := change.Plan{Items: jsonx.List(items, func(item alerts.Item) change.Result { return item.Result })}
		if in.json {
			return errors.Join(in.printJSON(map[string]any{"items": items}), in.judge(plan))
		}
		for _, item := range items {
			in.printWait(item)
		}
		if first := items[0]; first.Status == change.Planned && first.Wait != nil {
			err := itemListing.print(in, plan.Items)
			in.say("")
			// By the time of the next command, another wait may have taken this one's place.
			in.say("1 planned. This is a preview: add --yes --wait %s to end this wait and no later one.", *first.Wait)
			return err
		}
		return in.report(plan)
	})
	command.Flags().BoolVarP(&request.Confirmed, "yes", "y", false, "do it; without this, only preview it")
	command.Flags().StringVar(&request.Wait, "wait", "", "only while the wait with this `id` lasts, as the preview or watch gave it")
	command.PreRunE = func(*cobra.Command, []string) error {
		// An unset variable in a script must not come to mean whatever waits now.
		if command.Flags().Changed("wait") && request.Wait == "" {
			return errors.New("--wait is empty")
		}
		return nil
	}
	return command
}

// printWait indents what is asked, so that no line of it can pass for one of Keeper's.
func (in *invocation) printWait(item alerts.Item) {
	if item.Subject == nil {
		return
	}
	if item.Wait == nil {
		in.say("%s asks:", text(item.Tool))
	} else {
		in.say("%s asks (--wait %s):", text(item.Tool), *item.Wait)
	}
	for line := range strings.Lines(*item.Subject) {
		in.say("  | %s", line)
	}
	in.say("")
}
