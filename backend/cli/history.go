package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/capability/history"
	"dsh-keeper/backend/internal/capability/rewind"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/system/sheet"
	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/keeper"
)

// oneWithTurn takes one argument, and a --turn that counts from 1.
func oneWithTurn(turn *int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if command.Flags().Changed("turn") && *turn < 1 {
			return errors.New("--turn counts from 1")
		}
		return cobra.ExactArgs(1)(command, args)
	}
}

var changeListing = listing[history.File]{
	captions: "CHANGE LINES TURNS BY FILE NOTE", empty: "Keeper knows of no changed file.",
	cells: func(file history.File) []string {
		lines, notes := noValue, jsonx.List(file.Notes, (*wording.Reason).Error)
		if file.Lines != nil {
			lines = fmt.Sprintf("+%d -%d", file.Lines.Added, file.Lines.Removed)
		}
		if len(file.Modes) > 0 {
			notes = append(notes, "Permissions: "+strings.Join(file.Modes, " to ")+".")
		}
		if file.AsBefore {
			notes = append(notes, "It is now as before.")
		}
		turns := strings.Join(jsonx.List(file.Turns, strconv.Itoa), ",")
		return []string{file.Change, lines, turns, strings.Join(file.By, ","), file.Name, strings.Join(notes, " ")}
	},
}

func (in *invocation) changes() *cobra.Command {
	var query history.Query
	var byTurn bool
	command := in.command("changes ID", "List the files that a conversation changed", oneWithTurn(&query.Turn), func(ctx context.Context, typed []string) error {
		ids, err := in.service.Conversations.Resolve(ctx, conversations.PoolConversations, typed)
		if err != nil {
			return err
		}
		if query.ID = ids[0]; byTurn {
			return in.printTurnCounts(ctx, query.ID)
		}
		changes, err := in.service.History.Changes(ctx, query)
		switch {
		case err != nil:
			return err
		case in.json:
			return in.printJSON(changes)
		}
		err = changeListing.print(in, changes.Files)
		for _, file := range changes.Files {
			in.printDiff(file)
		}
		in.printRemarks(changes.Remarks)
		return err
	})
	command.Flags().IntVar(&query.Turn, "turn", 0, "only what this turn changed, as 'show' numbers them")
	command.Flags().BoolVar(&query.Diffs, "diff", false, "show the changed lines too")
	command.Flags().BoolVar(&byTurn, "by-turn", false, "only count the files of each turn")
	command.MarkFlagsMutuallyExclusive("by-turn", "turn")
	command.MarkFlagsMutuallyExclusive("by-turn", "diff")
	return command
}

var turnCountListing = listing[history.TurnCount]{
	captions: "TURN FILES", empty: changeListing.empty,
	cells: func(count history.TurnCount) []string {
		return []string{strconv.Itoa(count.Turn), strconv.Itoa(count.Files)}
	},
}

func (in *invocation) printTurnCounts(ctx context.Context, id string) error {
	counts, err := in.service.History.Count(ctx, id, 0)
	switch {
	case err != nil:
		return err
	case in.json:
		return in.printJSON(counts)
	}
	return turnCountListing.print(in, counts.Turns)
}

func (in *invocation) printDiff(file history.File) {
	if jsonx.OrZero(file.Diff) == "" {
		return
	}
	from, to := "a/"+file.Name, "b/"+file.Name
	switch file.Change {
	case "added":
		from = "/dev/null"
	case "removed":
		to = "/dev/null"
	}
	_, _ = fmt.Fprintf(in.stdout, "\n--- %s\n+++ %s\n", sheet.OneLine(from), sheet.OneLine(to))
	for line := range strings.Lines(*file.Diff) {
		// Tabs are part of the code. No other control character may reach a terminal.
		parts := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		_, _ = fmt.Fprintln(in.stdout, strings.Join(jsonx.List(parts, sheet.OneLine), "\t"))
	}
}

func (in *invocation) printRemarks(remarks []*wording.Reason) {
	if len(remarks) > 0 {
		in.say("")
		in.say("%s", strings.Join(jsonx.List(remarks, (*wording.Reason).Error), " "))
	}
}

var versionListing = listing[history.Version]{
	captions: "VERSION TIME SIZE ID TURN NAME NOTE", empty: "No conversation is known to have changed it.",
	cells: func(version history.Version) []string {
		bytes, turn, notes := noValue, noValue, []string{}
		if version.Bytes != nil {
			bytes = size(*version.Bytes)
		}
		if version.Turn != nil {
			turn = strconv.Itoa(*version.Turn)
		} else {
			notes = append(notes, "As the first turn found it.")
		}
		if version.Removed {
			notes = append(notes, "Removed.")
		}
		if version.Current {
			notes = append(notes, "It is so now.")
		}
		if version.Why != nil {
			notes = append(notes, version.Why.Error())
		}
		return []string{version.Version, date(&version.At), bytes, text(version.ID), turn, title(version.Title), strings.Join(notes, " ")}
	},
}

func (in *invocation) file() *cobra.Command {
	list := in.command("history PATH", "List a file's versions, from all conversations", cobra.ExactArgs(1), func(ctx context.Context, args []string) error {
		found, err := in.service.History.Versions(ctx, absolute(args[0]))
		switch {
		case err != nil:
			return err
		case in.json:
			return in.printJSON(found)
		}
		defer in.printRemarks(found.Remarks)
		return versionListing.print(in, found.Versions)
	})
	var request rewind.VersionRequest
	restore := in.changingWith("restore PATH --version V", "Put one version of a file back", cobra.ExactArgs(1),
		func(_ context.Context, args []string) (change.Request, error) {
			request.Path = absolute(args[0])
			return &request, nil
		})
	restore.Flags().StringVar(&request.Version, "version", "", "the version, as 'file history' lists it")
	_ = restore.MarkFlagRequired("version")
	return group("file", "See a file's versions, and put one back", list, restore)
}

func (in *invocation) offerVersions(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) == 0 {
		return nil, noFileNames
	}
	return in.offer(func(ctx context.Context, service *keeper.Service) []candidate {
		found, _ := service.History.Versions(ctx, absolute(args[0]))
		return jsonx.List(found.Versions, func(version history.Version) candidate {
			return candidate{words: []string{version.Version}, about: version.Title}
		})
	})(command, args, typed)
}

func (in *invocation) redo() *cobra.Command {
	var request rewind.RedoRequest
	command := in.changingWith("redo ID", "Make a new conversation as this one was before its last rewind", oneWithTurn(&request.Turn),
		func(ctx context.Context, typed []string) (_ change.Request, err error) {
			request.IDs, err = in.service.Conversations.Resolve(ctx, conversations.PoolConversations, typed)
			request.WithFiles = request.WithFiles || request.FilesOnly || request.Force
			return request.Tracked(), err
		})
	flags := command.Flags()
	flags.IntVar(&request.Turn, "turn", 0, "go to before the rewind that hid this turn, and not the last one")
	flags.BoolVar(&request.WithFiles, "with-files", false, "also put the files as they were then")
	flags.BoolVar(&request.FilesOnly, "files-only", false, "only put the files so, which needs no running DSH")
	flags.BoolVar(&request.Force, "force", false, "with the files, also those in conflict, approximate ones and those outside the workspace")
	addFile(command, "force")
	return command
}
