package cli

import (
	"strconv"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/internal/capability/remove"
	"dsh-keeper/backend/keeper"
)

var snapshotListing = listing[keeper.Snapshot]{
	key: "snapshots", captions: "ID SIZE BLOBS RECORDS IDLE LAST NAME STATE", empty: "No conversation has snapshots.",
	cells: func(s keeper.Snapshot) []string {
		state := ""
		if s.Favorite {
			state = "favourite"
		}
		return []string{s.ID, size(s.Bytes), strconv.Itoa(s.Blobs), strconv.Itoa(s.Records), age(s.IdleSince), date(s.LastSnapshotAt), title(s.Title), state}
	},
}

func (in *invocation) snapshots() *cobra.Command {
	list := snapshotListing.command(in, "list", "Measure each conversation's snapshots", (*keeper.Service).Snapshots)
	request := &remove.SnapshotsRequest{}
	clean := in.changing("clean (ID... | --idle D)", "Recycle conversations' snapshots", idsOr("idle"), keeper.PoolConversations, request)
	addIdle(clean, &request.IdleMs, "of all that are idle for longer than this, except favourites")
	addDestination(clean, &request.To)
	return group("snapshots", "The saved old versions of files that conversations changed", list, clean)
}
