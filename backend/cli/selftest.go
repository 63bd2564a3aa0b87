package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/internal/change"
)

var testListing = listing[change.Result]{
	key: "items", captions: "TEST RESULT NOTE",
	cells: func(item change.Result) []string {
		if item.Status == change.Done {
			item.Status = "passed"
		}
		return []string{item.ID, item.Status, text(item.Reason)}
	},
}

func (in *invocation) selfTest() *cobra.Command {
	const short = "Recycle a scratch file and ping the bridge, to see that both work on this machine"
	return acceptYes(in.command("self-test", short, cobra.NoArgs, func(ctx context.Context, _ []string) error {
		items := in.service.SelfTest.Run(ctx, nil)
		if !in.json {
			defer in.say("Notifications need the window: its Settings has this test with them.")
		}
		return cmp.Or(testListing.print(in, items), in.judge(change.Plan{Items: items}))
	}))
}
