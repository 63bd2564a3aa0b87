package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/keeper"
)

func (in *invocation) handover() *cobra.Command {
	var start bool
	request := keeper.HandoverRequest{Language: wording.English}
	short := "Print a brief for a fresh conversation, or start that conversation"
	command := in.reading("handover ID", short, func(ctx context.Context, reading *keeper.Reading) error {
		if start {
			item, _ := reading.StartHandover(ctx, request)
			return in.reportHandover(item)
		}
		handover, err := reading.Handover(ctx, request.Language)
		switch {
		case err != nil:
			return err
		case in.json:
			return in.printJSON(handover)
		}
		_, err = io.WriteString(in.stdout, handover.Brief)
		return err
	})
	command.Flags().BoolVar(&start, "start", false, "create the conversation in DSH and send it the brief")
	command.Flags().BoolVarP(&request.Confirmed, "yes", "y", false, "with --start, do it; without this, only preview it")
	command.Flags().Var((*languageFlag)(&request.Language), "language", "the language of the brief and the new title: en or zh-CN")
	return command
}

func (in *invocation) reportHandover(item keeper.HandoverItem) error {
	if !in.json {
		err := in.report(change.Plan{Items: []change.Result{item.Result}})
		if item.NewID != nil {
			_, _ = fmt.Fprintln(in.stdout, "The new conversation:", keeper.OneLine(*item.NewID))
		}
		return err
	}
	if err := in.printJSON(map[string]any{"items": []keeper.HandoverItem{item}}); err != nil {
		return err
	}
	if item.Status == change.Skipped || item.Status == change.Failed {
		in.tell("dsh-keeper: %s", text(item.Reason))
		return errIncomplete
	}
	return nil
}
