package cli

import (
	"context"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/change"
)

var queueListing = listing[change.QueueItem]{
	captions: "ITEM ACTION TO QUEUED ID NAME", empty: "Nothing is queued.",
	cells: func(item change.QueueItem) []string {
		return []string{item.Item, item.Action, text(item.To), date(&item.QueuedAt), item.ID, title(item.Title)}
	},
}

func (in *invocation) queue() *cobra.Command {
	cancel := func(ctx context.Context, ids []string) ([]change.Result, error) {
		return in.service.CancelQueued(ctx, ids)
	}
	dismiss := func(ctx context.Context, _ []string) error {
		if err := in.service.DismissNotices(ctx); err != nil {
			return err
		}
		return in.printQueue(ctx, nil)
	}
	return group("queue", "The changes that wait for DSH to exit or to be connected",
		in.command("list", "List what waits, and what did not run", cobra.NoArgs, in.printQueue),
		acceptYes(in.command("run", "Finish an interrupted change, and run the queue now", cobra.NoArgs, in.runQueue)),
		in.atOnce("cancel ID...", "Take changes out of the queue, by item or by conversation", conversations.PoolQueue, cancel),
		acceptYes(in.command("dismiss", "Forget the notices about changes that did not run", cobra.NoArgs, dismiss)),
	)
}

func (in *invocation) printQueue(context.Context, []string) error {
	queue, err := in.service.Queue()
	if err != nil {
		return err
	}
	if in.json {
		return in.printJSON(queue)
	}
	for _, notice := range queue.Notices {
		in.tell("did not run: %s %s: %s", notice.Action, notice.ID, notice.Reason)
	}
	if running := queue.Running; running != nil {
		in.tell("The queue is running: %d of %d. 'dsh-keeper queue cancel' still stops the rest.", running.Done, running.Total)
	}
	if queue.Interrupted > 0 {
		in.tell("An interrupted change has unfinished items: %d. 'dsh-keeper queue run' finishes them.", queue.Interrupted)
	}
	return queueListing.print(in, queue.Items)
}

func (in *invocation) runQueue(ctx context.Context, _ []string) error {
	items, err := in.service.RunQueue(ctx, in.progress("Running the queue"))
	if err != nil && len(items) == 0 {
		return err
	}
	if reported := in.report(change.Plan{Items: items}); err == nil {
		return reported
	}
	return err
}
