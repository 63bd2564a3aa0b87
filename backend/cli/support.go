package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/keeper"
)

var testListing = listing[keeper.Item]{
	key: "items", captions: "TEST RESULT NOTE",
	cells: func(item keeper.Item) []string {
		if item.Status == keeper.StatusDone {
			item.Status = "passed"
		}
		return []string{item.ID, item.Status, text(item.Reason)}
	},
}

func (in *invocation) selfTest() *cobra.Command {
	const short = "Recycle a scratch file and ping the bridge, to see that both work on this machine"
	return acceptYes(in.command("self-test", short, cobra.NoArgs, func(ctx context.Context, _ []string) error {
		items := in.service.SelfTest(ctx, nil)
		if !in.json {
			defer in.say("Notifications need the window: its Settings has this test with them.")
		}
		return cmp.Or(testListing.print(in, items), in.judge(keeper.Plan{Items: items}))
	}))
}

func (in *invocation) log() *cobra.Command {
	var count int
	command := &cobra.Command{
		Use: "log", Short: "Print the end of Keeper's own log, which holds no text of a conversation", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if count < 0 {
				return errors.New("--lines cannot be negative")
			}
			tail, err := keeper.ReadLog(count)
			if err != nil {
				return failure{err}
			}
			if in.json {
				return failed(in.printJSON(tail))
			}
			for _, line := range tail.Lines {
				in.say("%s", line)
			}
			in.tell("The log is kept in %s", tail.Path)
			return nil
		},
	}
	command.Flags().IntVar(&count, "lines", 50, "how many of the last lines to print")
	return command
}
