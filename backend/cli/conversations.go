package cli

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/internal/capability/archive"
	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/capability/remove"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/wording"
)

var conversationListing = listing[conversations.Conversation]{
	key: "conversations", captions: "ID SIZE IDLE FILES WORKSPACE NAME STATE", empty: "No conversation matches.",
	cells: func(c conversations.Conversation) []string {
		return []string{c.ID, size(c.Bytes), age(c.IdleSince), strconv.Itoa(c.Files), title(c.WorkspaceLabel()), title(c.Title), stateOf(c)}
	},
}

func stateOf(c conversations.Conversation) string {
	var words []string
	for _, mark := range []struct {
		is   bool
		word string
	}{
		{c.Archived, "archived"}, {c.Pinned, "pinned"}, {c.Favorite, "favourite"}, {c.Locked, "locked"},
		{c.Running && c.Waiting == nil, "running"}, {c.Waiting != nil, "waiting"},
		{c.Blank, "blank"}, {c.Origin != nil, text(c.Origin)}, {c.Fork, "fork"},
		{len(c.Tags) > 0, "#" + strings.Join(c.Tags, ", #")}, {c.Note != nil, "note"},
		{c.Queued != nil, text(c.Queued) + " queued"}, {c.Problem != nil, text(c.Problem)},
	} {
		if mark.is {
			words = append(words, mark.word)
		}
	}
	return strings.Join(words, ", ")
}

func (in *invocation) list() *cobra.Command {
	var filter conversations.Filter
	var tsv bool
	command := in.command("list", "List conversations, the latest first", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		defer collectSeldom()()
		rows, err := in.service.Conversations.List(ctx, filter)
		switch {
		case err != nil:
			return err
		case tsv:
			return conversations.WriteTSV(in.stdout, rows, wording.English)
		}
		return conversationListing.print(in, rows)
	})
	flags := command.Flags()
	flags.BoolVar(&filter.All, "all", false, "add subagents, blank conversations and those without a folder")
	flags.BoolVar(&filter.Archived, "archived", false, "only archived ones")
	flags.BoolVar(&filter.Active, "active", false, "only those that are not archived")
	flags.BoolVar(&filter.Favorites, "favorites", false, "only favourites")
	flags.StringVar(&filter.Workspace, "workspace", "", "only this workspace's: its title, id or folder")
	flags.StringArrayVar(&filter.Tags, "tag", nil, "only those with this `tag`; repeat it for those that have several")
	addIdle(command, &filter.IdleMs, "only those idle for longer than this")
	flags.BoolVar(&tsv, "tsv", false, "print tab-separated text for a spreadsheet")
	command.MarkFlagsMutuallyExclusive("archived", "active")
	command.PreRunE = func(*cobra.Command, []string) error {
		if tsv && in.json {
			return errors.New("give either --tsv or --json")
		}
		return nil
	}
	return command
}

func (in *invocation) archive() *cobra.Command {
	request := &archive.Request{RemoveWorktrees: true}
	command := in.changing("archive (ID... | --idle D)", "Archive conversations", idsOr("idle"), conversations.PoolConversations, request)
	addIdle(command, &request.IdleMs, "all that are idle for longer than this, except pinned ones and favourites")
	command.Flags().BoolVar(&request.WithSnapshots, "with-snapshots", false, "also recycle their snapshots, except a favourite's")
	return command
}

func (in *invocation) unarchive() *cobra.Command {
	return in.changing("unarchive ID...", "Bring archived conversations back into DSH's sidebar", cobra.MinimumNArgs(1),
		conversations.PoolConversations, &archive.UnarchiveRequest{})
}

func (in *invocation) delete() *cobra.Command {
	request := &remove.Request{}
	command := in.changing("delete (ID... | --archived [--idle D])", "Delete conversations with their subagents",
		idsOr("archived"), conversations.PoolConversations, request)
	command.Flags().BoolVar(&request.Archived, "archived", false, "all archived ones, except favourites")
	addIdle(command, &request.IdleMs, "only those idle for longer than this")
	addDestination(command, &request.To)
	command.Flags().BoolVar(&request.WithFiles, "with-files", false, "also the project files that they created and that nobody has changed since")
	addFile(command)
	return command
}

func (in *invocation) marks() []*cobra.Command {
	mark := func(action, short string) *cobra.Command {
		return in.atOnce(action+" ID...", short, conversations.PoolConversations, func(ctx context.Context, ids []string) ([]change.Result, error) {
			return in.service.Marks.Set(ctx, action, ids)
		})
	}
	return []*cobra.Command{
		mark("favorite", "Star conversations, which protects them and their snapshots from deletion"),
		mark("unfavorite", "Take conversations' stars away"),
		mark("lock", "Lock conversations against being deleted or moved"),
		mark("unlock", "Let locked conversations be deleted and moved again"),
	}
}
