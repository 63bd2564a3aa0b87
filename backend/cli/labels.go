package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/capability/rename"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/store/label"
	"dsh-keeper/backend/keeper"
)

func (in *invocation) labels() []*cobra.Command {
	return []*cobra.Command{
		in.changingWith("rename ID TITLE", "Give a conversation a title, in DSH too", cobra.ExactArgs(2),
			func(ctx context.Context, args []string) (change.Request, error) {
				ids, err := in.service.Conversations.Resolve(ctx, conversations.PoolConversations, args[:1])
				return &rename.Request{Selection: change.Selection{IDs: ids}, Title: args[1]}, err
			}),
		in.labelling("tag ID TAG...", "Add tags to a conversation", cobra.MinimumNArgs(2), func(tags []string) label.Edit { return label.Edit{Add: tags} }),
		in.labelling("untag ID TAG...", "Take tags off a conversation", cobra.MinimumNArgs(2), func(tags []string) label.Edit { return label.Edit{Remove: tags} }),
		in.note(),
	}
}

// note has a flag for the empty text, which Windows PowerShell does not pass on.
func (in *invocation) note() *cobra.Command {
	var clears bool
	args := func(command *cobra.Command, args []string) error {
		if clears && len(args) > 1 {
			return errors.New("give either TEXT or --clear")
		} else if clears {
			return cobra.ExactArgs(1)(command, args)
		}
		return cobra.ExactArgs(2)(command, args)
	}
	command := in.labelling("note ID (TEXT | --clear)", "Write a conversation's note, in place of the one that it has", args, func(text []string) label.Edit {
		return label.Edit{Note: &append(text, "")[0]}
	})
	command.Flags().BoolVar(&clears, "clear", false, "remove the note, as an empty TEXT does")
	return command
}

// labelling makes a command that acts at once on the conversation that its first argument names.
func (in *invocation) labelling(use, short string, args cobra.PositionalArgs, edit func(rest []string) label.Edit) *cobra.Command {
	action, _, _ := strings.Cut(use, " ")
	return acceptYes(in.command(use, short, args, func(ctx context.Context, typed []string) error {
		return in.actOn(ctx, conversations.PoolConversations, typed[:1], func(ctx context.Context, ids []string) ([]change.Result, error) {
			return in.service.Marks.Label(ctx, action, ids, edit(typed[1:]))
		})
	}))
}

// idThenTags completes a conversation, and after it any tag that is in use.
func (in *invocation) idThenTags(ids cobra.CompletionFunc) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) == 0 {
			return ids(command, args, typed)
		}
		return in.offer(tagsInUse)(command, args, typed)
	}
}

func tagsInUse(ctx context.Context, service *keeper.Service) (found []candidate) {
	rows, _ := service.Conversations.List(ctx, conversations.Filter{All: true})
	seen := map[string]bool{}
	for _, c := range rows {
		for _, tag := range c.Tags {
			if !seen[tag] {
				seen[tag], found = true, append(found, candidate{[]string{tag}, c.Title})
			}
		}
	}
	return found
}
