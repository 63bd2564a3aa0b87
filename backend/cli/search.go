package cli

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/internal/capability/search"
)

var hitListing = listing[search.Hit]{
	captions: "ID TURN NAME TEXT", empty: "No conversation holds all of these words.",
	cells: func(hit search.Hit) []string {
		turn := noValue
		if hit.Turn != nil {
			turn = strconv.Itoa(*hit.Turn)
		}
		if hit.Inherited {
			hit.Snippet = "(inherited from the original) " + hit.Snippet
		} else if hit.Fork {
			hit.Snippet = "(in a fork) " + hit.Snippet
		}
		return []string{hit.ID, turn, title(hit.Title), hit.Snippet}
	},
}

func (in *invocation) search() *cobra.Command {
	var request search.Request
	short := "Find the conversations whose title, tags, note, prompts and replies hold all of these words"
	command := in.command("search TEXT", short, cobra.MinimumNArgs(1), func(ctx context.Context, _ []string) error {
		found, err := in.service.Search.Find(ctx, request)
		if err != nil {
			return err
		}
		defer in.warn(found.Coverage.Problems)
		if in.json {
			return in.printJSON(found)
		}
		if found.More {
			defer in.tell("There are more. --limit 0 shows all.")
		}
		return hitListing.print(in, found.Hits)
	})
	command.Long = short + ".\nLetter case does not count, and quotes and operators are just text. Put -- before text that starts with a dash."
	flags := command.Flags()
	flags.IntVar(&request.Limit, "limit", 50, "show at most this many, or all with 0")
	flags.BoolVar(&request.Files, "files", false, "also the paths of the files that they changed")
	flags.BoolVar(&request.Tools, "tools", false, "also file paths, tool calls and their output (slower: it reads the logs)")
	flags.BoolVar(&request.Favorites, "favorites", false, "only favourites")
	addScope(command, &request.Workspace, &request.Since, &request.Until)
	command.PreRunE = func(_ *cobra.Command, args []string) error {
		switch request.Text = strings.Join(args, " "); {
		case strings.TrimSpace(request.Text) == "":
			return errors.New("give at least one word to search for")
		case request.Limit < 0:
			return errors.New("--limit cannot be negative")
		}
		return checkPeriod(request.Since, request.Until)
	}
	return command
}
