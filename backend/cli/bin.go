package cli

import (
	"context"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/internal/capability/remove"
	"dsh-keeper/backend/internal/capability/restore"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/keeper"
)

var entryListing = listing[keeper.BinEntry]{
	key: "entries", captions: "ENTRY KIND SIZE DELETED ID NAME STATE", empty: "Keeper's bin is empty.",
	cells: func(entry keeper.BinEntry) []string {
		state := entry.State
		if entry.Problem != nil {
			state += ": " + *entry.Problem
		}
		return []string{entry.Entry, entry.Kind, size(entry.Bytes), date(entry.DeletedAt), text(entry.ID), title(entry.Title), state}
	},
}

func (in *invocation) bin() *cobra.Command {
	everything := func(ctx context.Context, _ []string) (change.Request, error) {
		request := &remove.PurgeRequest{Selection: change.Selection{IDs: []string{}}}
		entries, err := in.service.Bin(ctx)
		for _, entry := range entries {
			request.IDs = append(request.IDs, entry.Entry)
		}
		return request, err
	}
	return group("bin", "List, restore or purge what is in Keeper's bin. An ID is an entry's or its conversation's",
		entryListing.command(in, "list", "List the entries", (*keeper.Service).Bin),
		in.changing("restore ID...", "Put entries back in DSH", cobra.MinimumNArgs(1), keeper.PoolBin, &restore.Request{}),
		in.changing("purge ID...", "Delete entries for good", cobra.MinimumNArgs(1), keeper.PoolBin, &remove.PurgeRequest{}),
		in.changingWith("empty", "Delete all entries for good", cobra.NoArgs, everything),
	)
}
