package cli

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/capability/remove"
)

var snapshotListing = listing[conversations.Snapshot]{
	key: "snapshots", captions: "ID SIZE BLOBS RECORDS IDLE LAST NAME STATE", empty: "No conversation has snapshots.",
	cells: func(s conversations.Snapshot) []string {
		state := ""
		if s.Favorite {
			state = "favourite"
		}
		return []string{s.ID, size(s.Bytes), strconv.Itoa(s.Blobs), strconv.Itoa(s.Records), age(s.IdleSince), date(s.LastSnapshotAt), title(s.Title), state}
	},
}

func (in *invocation) snapshots() *cobra.Command {
	list := snapshotListing.command(in, "list", "Measure each conversation's snapshots", func(ctx context.Context) ([]conversations.Snapshot, error) {
		return in.service.Conversations.Snapshots(ctx)
	})
	request := &remove.SnapshotsRequest{}
	clean := in.changing("clean (ID... | --idle D)", "Recycle conversations' snapshots", idsOr("idle"), conversations.PoolConversations, request)
	addIdle(clean, &request.IdleMs, "of all that are idle for longer than this, except favourites")
	addDestination(clean, &request.To)
	return group("snapshots", "The saved old versions of files that conversations changed", list, clean)
}
