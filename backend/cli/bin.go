package cli

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/capability/remove"
	"dsh-keeper/backend/internal/capability/restore"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/bin"
)

var entryListing = listing[restore.BinEntry]{
	key: "entries", captions: "ENTRY KIND SIZE DELETED ID NAME STATE", empty: "Keeper's bin is empty.",
	cells: func(entry restore.BinEntry) []string {
		state := entry.State
		if entry.Problem != nil {
			state += ": " + *entry.Problem
		}
		return []string{entry.Entry, entry.Kind, size(entry.Bytes), date(entry.DeletedAt), text(entry.ID), title(entry.Title), state}
	},
}

func (in *invocation) bin() *cobra.Command {
	everything := func(ctx context.Context, _ []string) (change.Request, error) {
		entries, err := in.service.Bin.List(ctx)
		ids := jsonx.List(entries, func(entry restore.BinEntry) string { return entry.Entry })
		return &remove.PurgeRequest{Selection: change.Selection{IDs: ids}}, err
	}
	return group("bin", "List, restore or purge what is in Keeper's bin. An ID is an entry's or its conversation's",
		entryListing.command(in, "list", "List the entries", func(ctx context.Context) ([]restore.BinEntry, error) {
			return in.service.Bin.List(ctx)
		}),
		in.changingWith("restore ID|FOLDER...", "Put entries back in DSH, also from a folder that lies anywhere", cobra.MinimumNArgs(1), in.restoreRequest),
		in.changing("purge ID...", "Delete entries for good", cobra.MinimumNArgs(1), conversations.PoolBin, &remove.PurgeRequest{}),
		in.changingWith("empty", "Delete all entries for good", cobra.NoArgs, everything),
	)
}

func (in *invocation) restoreRequest(ctx context.Context, typed []string) (change.Request, error) {
	request := &restore.Request{}
	for _, word := range typed {
		if isEntryPath(word) {
			request.IDs = append(request.IDs, absolute(word))
			continue
		}
		ids, err := in.service.Conversations.Resolve(ctx, conversations.PoolBin, []string{word})
		if err != nil {
			return nil, err
		}
		request.IDs = append(request.IDs, ids...)
	}
	return request, nil
}

// isEntryPath takes a bare word for a path only if an entry is there, so that a folder of that name cannot hide an id.
func isEntryPath(word string) bool {
	return word != "" && (word == "." || filepath.Base(word) != word || fsx.Exists(filepath.Join(word, bin.ManifestFile)))
}
