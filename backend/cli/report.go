package cli

import (
	"fmt"
	"slices"
	"strings"

	"dsh-keeper/backend/internal/capability/disk"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/system/sheet"
)

var itemListing = listing[change.Result]{
	key: "items", captions: "STATUS ACTION ID SIZE NAME NOTE", empty: "Nothing to do.",
	cells: func(item change.Result) []string {
		bytes, note := noValue, ""
		if item.Bytes > 0 {
			bytes = size(item.Bytes)
		}
		if item.Reason != nil {
			note = *item.Reason
		} else if item.Subagents > 0 {
			note = fmt.Sprintf("Subagents included: %d.", item.Subagents)
		}
		return []string{item.Status, item.Action, item.ID, bytes, title(item.Title), note}
	},
}

// report prints a preview or a result, and fails if any item was skipped or failed.
func (in *invocation) report(plan change.Plan) error {
	rows, remarks := plan.Items, []string(nil)
	if !in.json {
		rows, remarks = remarksApart(rows)
	}
	if err := itemListing.print(in, rows); err != nil {
		return err
	}
	if !in.json && len(plan.Items) > 0 {
		for _, item := range plan.Items {
			in.printFiles(item)
		}
		for i, remark := range remarks {
			if i == 0 {
				in.say("")
			}
			in.say("%s", sheet.OneLine(remark))
		}
		_, _ = fmt.Fprintf(in.stdout, "\n%s\n", summary(plan))
	}
	return in.judge(plan)
}

// judge fails if any item was skipped or failed.
func (in *invocation) judge(plan change.Plan) (err error) {
	for _, item := range plan.Items {
		// With JSON on standard output, a person would otherwise not see what went wrong.
		if in.json && item.Status == change.Failed {
			in.tell("dsh-keeper: %s: %s", item.ID, text(item.Reason))
		}
		if item.Status == change.Skipped || item.Status == change.Failed {
			err = errIncomplete
		}
	}
	return err
}

// printFiles shows an item's project files, or what connecting writes.
func (in *invocation) printFiles(item change.Result) {
	if item.Text != nil {
		_, _ = fmt.Fprintf(in.stdout, "\nThe plugin's folder: %s\nThe block in %s:\n\n%s", item.Files[0].Path, item.Files[1].Path, *item.Text)
	} else if len(item.Files) > 0 {
		_, _ = fmt.Fprintln(in.stdout)
		in.printFileLines(item.Files)
	}
}

func summary(plan change.Plan) string {
	counts := map[string]int{}
	for _, item := range plan.Items {
		counts[item.Status]++
	}
	var parts []string
	for _, status := range []string{change.Planned, change.Done, change.Queued, change.Skipped, change.Failed} {
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprint(counts[status], " ", status))
		}
	}
	line := strings.Join(parts, ", ") + "."
	switch {
	case plan.WillQueue:
		line += " This is a preview: add --yes to queue the change."
	case counts[change.Planned] > 0:
		line += " This is a preview: add --yes to make the change."
	case counts[change.Queued] > 0:
		line += " The tray, 'dsh-keeper watch' and 'dsh-keeper queue run' run the queue once DSH has exited or is connected." +
			"\n'dsh-keeper bridge install' connects, so that changes show in a running DSH at once."
	}
	if slices.ContainsFunc(plan.Items, func(item change.Result) bool { return text(item.Went) == "recycle" }) {
		line += "\nTo get something back, restore it from the system's bin, then run 'dsh-keeper bin restore ID --yes'.\nIf it lands elsewhere, give its folder in place of the ID."
	}
	if slices.ContainsFunc(plan.Items, func(item change.Result) bool { return text(item.Went) == "bin" }) {
		line += "\nTo get something back from Keeper's bin, run 'dsh-keeper bin restore ID --yes'."
	}
	if slices.ContainsFunc(plan.Items, func(item change.Result) bool {
		return item.Action == (disk.AttachmentsRequest{}).Action() && item.Went != nil && *item.Went != change.ToPermanent
	}) {
		line += "\nAttachments come back together: for ID, give the ENTRY that 'dsh-keeper bin list' shows."
	}
	return line
}
