package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/keeper"
)

var diskListing = listing[keeper.DiskUse]{
	captions: "SIZE CONVERSATIONS WORKSPACE FOLDER", empty: "There are no conversations.",
	cells: func(use keeper.DiskUse) []string {
		return []string{size(use.Bytes), strconv.Itoa(use.Conversations), title(use.Key), text(use.Path)}
	},
}

func (in *invocation) usage() *cobra.Command {
	request := keeper.UsageRequest{By: keeper.UsageGroupings[0]}
	var disk, csv bool
	command := in.command("usage", "Add up tokens and their cost, or disk use", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		usage, err := in.service.Usage(ctx, request)
		if err != nil {
			return err
		}
		defer in.warnOf(usage.Coverage)
		switch {
		case in.json:
			return in.printJSON(usage)
		case disk && csv:
			return usage.WriteDiskCSV(in.stdout, wording.English)
		case csv:
			return usage.WriteCSV(in.stdout, wording.English)
		case disk:
			return diskListing.print(in, usage.Disk)
		}
		return in.printUsage(usage)
	})
	flags := command.Flags()
	flags.Var(choiceFlag{&request.By, keeper.UsageGroupings}, "by", "what a row stands for")
	flags.BoolVar(&disk, "disk", false, "print disk use by workspace instead of tokens")
	flags.BoolVar(&csv, "csv", false, "print CSV for a spreadsheet")
	addScope(command, &request.Workspace, &request.Since, &request.Until)
	for _, other := range []string{"by", "since", "until"} {
		command.MarkFlagsMutuallyExclusive("disk", other)
	}
	command.PreRunE = func(*cobra.Command, []string) error {
		if csv && in.json {
			return errors.New("give either --csv or --json")
		}
		return checkPeriod(request.Since, request.Until)
	}
	return command
}

func (in *invocation) printUsage(usage keeper.Usage) error {
	rows := usage.Groups
	if len(rows) > 0 {
		rows = append(slices.Clip(rows), keeper.UsageGroup{Key: new("Total"), Tokens: usage.Total, Rating: usage.Rating})
	}
	if usage.Unpriced && usage.Cost != nil {
		defer in.tell("A cost with + leaves out models that have no price. 'dsh-keeper prices set' enters one.")
	}
	return listing[keeper.UsageGroup]{
		captions: "INPUT OUTPUT CACHE-READ CACHE-WRITE HIT-RATE COST " + strings.ToUpper(usage.By), empty: "No tokens were used.",
		cells: func(group keeper.UsageGroup) []string {
			rate, cost, name := noValue, noValue, text(group.Key)
			if group.CacheHitRate != nil {
				rate = fmt.Sprintf("%.1f%%", 100**group.CacheHitRate)
			}
			if group.Cost != nil {
				cost = fmt.Sprintf("%.4f%s %s", *group.Cost, map[bool]string{true: "+"}[group.Unpriced], usage.Currency)
			}
			if group.Title != nil {
				name += "  " + title(group.Title)
			} else if group.Deleted {
				name += "  (deleted)"
			}
			return []string{
				humanize.Comma(group.Input), humanize.Comma(group.Output), humanize.Comma(group.CacheRead), humanize.Comma(group.CacheWrite),
				rate, cost, name,
			}
		},
	}.print(in, rows)
}
