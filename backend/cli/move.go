package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/capability/move"
	"dsh-keeper/backend/internal/change"
)

func (in *invocation) move() *cobra.Command {
	var to string
	var noFiles bool
	command := in.changingWith("move ID... --to PATH", "Move conversations to another workspace, with the files that they created",
		cobra.MinimumNArgs(1), func(ctx context.Context, typed []string) (change.Request, error) {
			ids, err := in.service.Conversations.Resolve(ctx, conversations.PoolConversations, typed)
			return &move.Request{Selection: change.Selection{IDs: ids}, Ticks: change.Ticks{WithFiles: !noFiles}, Folder: absolute(to)}, err
		})
	command.Flags().StringVar(&to, "to", "", "the workspace's folder")
	command.Flags().BoolVar(&noFiles, "no-files", false, "leave all project files where they are")
	addFile(command, "no-files")
	_ = command.MarkFlagRequired("to")
	return command
}

func (in *invocation) relink() *cobra.Command {
	return in.changingWith("relink OLD NEW", "Point a workspace and its conversations at a folder that was moved or renamed",
		cobra.ExactArgs(2), func(_ context.Context, folders []string) (change.Request, error) {
			old := folders[0]
			// A home that was copied from Windows names its folders by their drives.
			if !strings.Contains(old, `:\`) && !strings.Contains(old, ":/") {
				old = absolute(old)
			}
			return &move.RelinkRequest{Source: old, Folder: absolute(folders[1])}, nil
		})
}
