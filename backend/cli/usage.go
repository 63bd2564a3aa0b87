package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"dsh-keeper/backend/internal/capability/usage"
	"dsh-keeper/backend/internal/wording"
)

var diskListing = listing[*usage.DiskUse]{
	captions: "SIZE CONVERSATIONS WORKSPACE FOLDER", empty: "There are no conversations.",
	cells: func(use *usage.DiskUse) []string {
		return []string{size(use.Bytes), strconv.Itoa(use.Conversations), title(use.Key), text(use.Path)}
	},
}

func (in *invocation) usage() *cobra.Command {
	request := usage.Request{By: usage.Ways[0]}
	var disk, csv bool
	command := in.command("usage", "Add up tokens and their cost, or disk use", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		report, err := in.service.Usage.Report(ctx, request)
		if err != nil {
			return err
		}
		defer in.warn(report.Coverage.Problems)
		switch {
		case in.json:
			return in.printJSON(report)
		case disk && csv:
			return report.WriteDiskCSV(in.stdout, wording.English)
		case csv:
			return report.WriteCSV(in.stdout, wording.English)
		case disk:
			return diskListing.print(in, report.Disk)
		}
		return in.printUsage(report)
	})
	flags := command.Flags()
	flags.Var(choiceFlag{&request.By, usage.Ways}, "by", "what a row stands for")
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

func (in *invocation) printUsage(report usage.Report) error {
	rows := report.Groups
	if len(rows) > 0 {
		rows = append(slices.Clip(rows), &usage.Group{Key: new("Total"), Tokens: report.Total, Rating: report.Rating})
	}
	defer in.tellLeftOut(report)
	return listing[*usage.Group]{
		captions: "INPUT OUTPUT CACHE-READ CACHE-WRITE HIT-RATE COST " + strings.ToUpper(report.By), empty: "No tokens were used.",
		cells: func(group *usage.Group) []string {
			rate, cost, name := noValue, noValue, text(group.Key)
			if group.CacheHitRate != nil {
				rate = fmt.Sprintf("%.1f%%", 100**group.CacheHitRate)
			}
			if group.Cost != nil {
				cost = fmt.Sprintf("%.4f%s %s", *group.Cost, map[bool]string{true: "+"}[group.Unpriced], report.Currency)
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

// tellLeftOut names what has no price, each with the command that enters one.
func (in *invocation) tellLeftOut(report usage.Report) {
	if report.Cost != nil && report.Unpriced {
		in.tell("A cost with + leaves out tokens that have no price.")
	}
	for _, left := range report.LeftOut {
		tokens := humanize.Comma(left.Tokens)
		if left.Model == nil {
			in.tell("%s tokens cannot be priced, because their logs name no model.", tokens)
			continue
		}
		when, model, from := "", *left.Model, ""
		if left.Before != nil {
			when, from = " before "+*left.Before, " --from "+fromStart
		}
		// The name comes from a log, and the line may be pasted into a shell.
		if model[0] == '-' || strings.ContainsFunc(model, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:", r)
		}) {
			model = "MODEL"
		}
		in.tell("%s has no price%s (%s tokens): dsh-keeper prices set %s --input P --output P%s", *left.Model, when, tokens, model, from)
	}
}
