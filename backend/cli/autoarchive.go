package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/internal/capability/archive"
	"dsh-keeper/backend/internal/capability/autoarchive"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/store/state"
)

var eligibilityListing = listing[autoarchive.Verdict]{
	captions: "STATE ACTION IDLE DUE ID NAME NOTE", empty: "There are no conversations.",
	cells: func(row autoarchive.Verdict) []string {
		return []string{row.State, row.Action, age(row.IdleSince), date(row.DueAt), row.ID, title(row.Title), text(row.Reason)}
	},
}

var runListing = listing[autoarchive.Run]{
	key: "runs", captions: "RUN TIME MODE ARCHIVED CLEANED DROPPED UNCHANGED NOTE", empty: "Auto-archive has made no run.",
	cells: func(run autoarchive.Run) []string {
		done, unchanged, note := map[string]int{}, 0, run.Problem
		for _, item := range run.Items {
			if item.Status == change.Done {
				done[item.Action]++
			} else if unchanged++; note == nil {
				note = item.Reason
			}
		}
		return []string{
			run.ID, date(&run.At), run.Mode,
			strconv.Itoa(done[change.Archive]), strconv.Itoa(done[change.CleanSnapshots]),
			strconv.Itoa(done[autoarchive.DropCache]), strconv.Itoa(unchanged), text(note),
		}
	},
}

func (in *invocation) autoArchiveCommands() []*cobra.Command {
	run := func(ctx context.Context, _ []string) (change.Request, error) {
		status, err := in.service.AutoArchive.Status(ctx)
		deferred := slices.DeleteFunc(status.Conversations, func(row autoarchive.Verdict) bool { return row.State != autoarchive.Deferred })
		if len(deferred) > 0 {
			in.tell("Over the limit of one run, and left for later ones: %d.", len(deferred))
		}
		return &autoarchive.Request{}, err
	}
	restore := func(ctx context.Context, args []string) (change.Request, error) {
		ids, err := in.service.AutoArchive.Restorable(ctx, args[0])
		return &archive.UnarchiveRequest{Selection: change.Selection{IDs: ids}}, err
	}
	return []*cobra.Command{
		group("auto-archive", "Archive idle conversations by the saved rules, which 'config' sets",
			in.changingWith("run", "Make one run, also while the schedule is off", cobra.NoArgs, run),
			in.command("status", "Print the last and next run, and what the rules make of each conversation", cobra.NoArgs, in.printAutoArchive),
			in.changingWith("restore RUN", "Unarchive what a run archived", cobra.ExactArgs(1), restore),
		),
		runListing.command(in, "history", "List the last 30 runs of auto-archive", func(ctx context.Context) ([]autoarchive.Run, error) {
			return in.service.AutoArchive.History(ctx)
		}),
	}
}

func (in *invocation) printAutoArchive(ctx context.Context, _ []string) error {
	status, err := in.service.AutoArchive.Status(ctx)
	if err != nil {
		return err
	}
	if in.json {
		return in.printJSON(status)
	}
	_, _ = fmt.Fprintf(in.stdout, "Last run: %s\nNext run: %s\n\n", date(status.LastRunAt), date(status.NextRunAt))
	return eligibilityListing.print(in, status.Conversations)
}

// previewSwitchedOn shows on standard error what a job that has just been put on the schedule would take.
func (in *invocation) previewSwitchedOn(ctx context.Context, before, after state.Settings) error {
	request := &autoarchive.Request{}
	switch {
	case after.AutoArchive && !before.AutoArchive:
		request.Job = change.Archive
	case after.AutoCleanSnapshots && !before.AutoCleanSnapshots:
		request.Job = change.CleanSnapshots
	case after.AutoDropCache && !before.AutoDropCache:
		request.Job = autoarchive.DropCache
		in.tell("DSH shows no title for a dropped cache record until it next opens that conversation. Keeper still shows it.")
	default:
		return nil
	}
	plan, err := in.service.Preview(ctx, request)
	if err != nil {
		return err
	}
	in.tell("The tray and 'dsh-keeper watch' make the runs. The next one would take:")
	return itemListing.print(&invocation{stdout: in.stderr}, plan.Items)
}
