package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
)

func (in *invocation) checkpoint() *cobra.Command {
	// The bridge gives these flags, so they stay as they are for as long as an older bridge may be loaded.
	var forBridge, tidy bool
	command := in.command("checkpoint PATH", "Record a workspace's files now", cobra.ExactArgs(1), func(ctx context.Context, args []string) error {
		defer collectSeldom()()
		switch {
		case tidy:
			return in.service.Checkpoints.TidyIfDue(ctx)
		case forBridge:
			return in.printJSON(in.service.Checkpoints.TakeForBridge(ctx, args[0]))
		}
		taken, err := in.service.Checkpoints.Take(ctx, absolute(args[0]))
		if err != nil {
			return err
		}
		return in.printLine(taken, fmt.Sprintf("Checkpoint %.12s. Files: %d, changed: %d. It added %s.",
			taken.Checkpoint, taken.Files, taken.Changed, size(taken.Bytes)))
	})
	command.Flags().BoolVar(&forBridge, "for-bridge", false, "answer as the bridge expects")
	command.Flags().BoolVar(&tidy, "tidy", false, "only remove old checkpoints, if that is due")
	_ = command.Flags().MarkHidden("for-bridge")
	_ = command.Flags().MarkHidden("tidy")
	return acceptYes(command)
}
