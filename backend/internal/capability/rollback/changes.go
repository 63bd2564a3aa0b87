package rollback

import (
	"context"
	"path/filepath"
	"slices"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/filecalls"
	"dsh-keeper/backend/internal/wording"
)

// Edit is what one call or background job did to one path.
type Edit struct {
	// Path is where it is now. Name is its path within the workspace, with forward slashes, or its whole path.
	Path, Name string
	// Turn is the conversation's own, also where one of its subagents made the change.
	Turn int
	At   int64
	// ByCommand says that none of DSH's file tools made it.
	ByCommand bool
	Source    string
	// Inherited says that a fork took the call over from its parent.
	Inherited bool
	// Unsure says why the change may be someone else's.
	Unsure        *wording.Reason
	Before, After Content
	// Inferred says that only the changed lines are known, and the rest is taken from the file as it is now.
	Inferred bool
}

// Changes gives all that a conversation and its subagents did to files, links and folders, by path and then by time,
// from the best source for each. The remarks say what is not covered. Contents are read when they are asked for.
func Changes(ctx context.Context, current *change.State, c *catalog.Conversation) (edits []Edit, remarks []*wording.Reason, err error) {
	f, err := readFamily(ctx, current.View, c, 0)
	if err != nil {
		return nil, nil, err
	}
	k := f.readCheckpoints(ctx, current.View, 0)
	return k.edits(ctx, ""), slices.Concat(f.unread, k.remarks()), ctx.Err()
}

// ChangesTo is Changes for one Edit.Path.
func ChangesTo(ctx context.Context, current *change.State, c *catalog.Conversation, path string) ([]Edit, error) {
	f, err := readFamily(ctx, current.View, c, 0)
	if err != nil {
		return nil, err
	}
	return f.readCheckpoints(ctx, current.View, 0).edits(ctx, path), ctx.Err()
}

// ByPath splits what Changes gave into each path's edits.
func ByPath(edits []Edit) (paths [][]Edit) {
	for i, edit := range edits {
		if i == 0 || edits[i-1].Path != edit.Path {
			paths = append(paths, nil)
		}
		paths[len(paths)-1] = append(paths[len(paths)-1], edit)
	}
	return paths
}

// edits gives those of one path or, with "", of all.
func (k *checkpoints) edits(ctx context.Context, only string) (edits []Edit) {
	c := k.logs[0].of
	for _, t := range k.sorted() {
		// Where a rename changed only the letter case, both names have a trail.
		isWanted := only == "" || t.path == only || k.trails[only] == nil && fileKey(t.path) == fileKey(only)
		if !isWanted || ctx.Err() != nil {
			continue
		}
		t.inferSteps()
		var inferred map[*step][2]state
		if t.history != nil && t.history.ready {
			inferred = t.history.inferredSides()
		}
		name := t.path
		if relative, inside := within(k.realRoot(c.Header.Cwd), t.path); inside {
			name = filepath.ToSlash(relative)
		}
		for _, r := range t.revisions {
			edit := Edit{Path: t.path, Name: name, At: r.until, Source: r.source(), Inherited: r.isInherited(), Unsure: r.unsure, Before: r.before, After: r.after}
			if sides, found := inferred[r.step]; found {
				edit.Before, edit.After, edit.Inferred = contentOf(sides[0]), contentOf(sides[1]), true
			}
			if s := r.step; s != nil {
				edit.Turn = k.turnOf(s.by, s.Call)
			} else {
				edit.Turn, edit.ByCommand = r.span.turn, !filecalls.ChangesFiles(r.span.Tool)
			}
			edits = append(edits, edit)
		}
	}
	return edits
}
