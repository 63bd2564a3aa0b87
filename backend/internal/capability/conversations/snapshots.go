package conversations

import (
	"cmp"
	"context"
	"slices"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/snapshot"
	"dsh-keeper/backend/internal/wording"
)

// Snapshot measures one conversation's history-file folder. The conversation may be a subagent.
type Snapshot struct {
	ID             string `json:"id"`
	Bytes          int64  `json:"bytes"`
	Blobs          int    `json:"blobs"`
	Records        int    `json:"records"`
	LastSnapshotAt *int64 `json:"lastSnapshotAt"`
	// Favorite is also true when its parent or one of its subagents is a favourite.
	Favorite bool `json:"favorite"`
	// Undeletable says why removing them would be refused, and is null when it would not.
	Undeletable *wording.Reason `json:"undeletable"`

	Title     *string `json:"title"`
	Cwd       *string `json:"cwd"`
	Workspace *string `json:"workspace"`
	IdleSince *int64  `json:"idleSince"`
	Path      string  `json:"path"`
}

// Snapshots measures every history-file folder, the largest first.
func (s *Service) Snapshots(ctx context.Context) ([]Snapshot, error) {
	current, err := s.CurrentState(ctx)
	if err != nil {
		return nil, err
	}
	snapshots := []Snapshot{}
	for _, c := range current.Conversations {
		if !c.HasSnapshots || ctx.Err() != nil {
			continue
		}
		tally := snapshot.Count(c.Snapshots())
		snapshots = append(snapshots, Snapshot{
			ID: c.ID, Bytes: fsx.Measure(c.Snapshots()).Bytes, Blobs: tally.Blobs, Records: tally.Records,
			LastSnapshotAt: jsonx.OrNull(tally.LastAt), Favorite: c.IsProtected(), Title: jsonx.OrNull(c.Title), Cwd: jsonx.OrNull(c.Header.Cwd),
			Workspace: c.WorkspaceTitle(), IdleSince: jsonx.OrNull(c.IdleSince()), Path: c.Snapshots(),
			Undeletable: wording.Of(current.GuardSnapshots(c)),
		})
	}
	slices.SortStableFunc(snapshots, func(a, b Snapshot) int { return cmp.Compare(b.Bytes, a.Bytes) })
	return snapshots, ctx.Err()
}
