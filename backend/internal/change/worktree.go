package change

import (
	"context"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// firstWorktreeFormat is the first log format of a DSH that removes worktrees.
const firstWorktreeFormat = 4

// Worktree gives the git worktree that a running DSH would remove on archiving a conversation, if there ever was one.
// It may read the log.
func (s *State) Worktree(ctx context.Context, c *catalog.Conversation) (path string, err error) {
	if c.Log == "" || c.Format() < firstWorktreeFormat {
		return "", nil
	}
	summary, err := s.Summary(ctx, c)
	// Damage is no reason to refuse: DSH cannot read past it either.
	if fsx.IsUnreadable(err) || ctx.Err() != nil {
		return "", err
	}
	return summary.Worktree, nil
}

// GuardWorktree refuses a conversation whose worktree is on the disk. It may read the log.
func (s *State) GuardWorktree(ctx context.Context, c *catalog.Conversation) error {
	path, err := s.Worktree(ctx, c)
	if path == "" || fsx.IsAbsent(path) {
		return err
	}
	return wording.New("has-worktree", "path", path)
}
