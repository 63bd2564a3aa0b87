package rollback

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/filecalls"
	"dsh-keeper/backend/internal/store/checkpoint"
	"dsh-keeper/backend/internal/wording"
)

// Edit is what one call or background job did to one path.
type Edit struct {
	// Path is where it is now. Name is its path within the workspace, with forward slashes, or its whole path.
	Path, Name string
	// Turn is the conversation's own, also where By is one of its subagents.
	Turn int
	At   int64
	By   *catalog.Conversation
	// Tool is empty for a background job. ByCommand says that it is none of DSH's file tools.
	Tool, CallID string
	ByCommand    bool
	Source       string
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
	return changes(ctx, current, c, func(*trail) bool { return true })
}

// ChangesTo is Changes for one Edit.Path.
func ChangesTo(ctx context.Context, current *change.State, c *catalog.Conversation, path string) ([]Edit, error) {
	edits, _, err := changes(ctx, current, c, func(t *trail) bool { return fileKey(t.path) == fileKey(path) })
	// Where a rename changed only the letter case, both names have a trail.
	if slices.ContainsFunc(edits, func(edit Edit) bool { return edit.Path == path }) {
		edits = slices.DeleteFunc(edits, func(edit Edit) bool { return edit.Path != path })
	}
	return edits, err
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

func changes(ctx context.Context, current *change.State, c *catalog.Conversation, wanted func(*trail) bool) (edits []Edit, _ []*wording.Reason, _ error) {
	f, err := readFamily(ctx, current.View, c, 0)
	if err != nil {
		return nil, nil, err
	}
	k := f.readCheckpoints(ctx, current.View, 0)
	for _, t := range k.sorted() {
		if !wanted(t) || ctx.Err() != nil {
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
				edit.Turn, edit.By, edit.Tool, edit.CallID = f.turnOf(s.by, s.Call), s.by, s.Tool, s.ID
			} else {
				edit.Turn, edit.By, edit.Tool, edit.CallID = r.span.turn, r.span.log.of, r.span.Tool, r.span.Call
				edit.ByCommand = !filecalls.ChangesFiles(edit.Tool)
			}
			edits = append(edits, edit)
		}
	}
	return edits, slices.Concat(f.unread, k.remarks()), ctx.Err()
}

// Version is a file as a turn left it or, with no Conversation, as the first turn found it.
type Version struct {
	Conversation *catalog.Conversation
	Turn         int
	At           int64
	Source       string
	Unsure       *wording.Reason
	Content
	// KnownFrom is the conversation that left or found it, and Path is where the file is now.
	KnownFrom *catalog.Conversation
	Path      string
	Inferred  bool
}

// Versions gives those of the file at an absolute path, newest first, from every conversation whose workspace holds it.
// A turn that removed the file has an Absent one. The remarks name the conversations that could not be read.
func Versions(ctx context.Context, current *change.State, path string) (versions []Version, remarks []*wording.Reason, err error) {
	path = filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))
	holdsIt := func(c *catalog.Conversation) bool { _, inside := within(c.RealCwd, path); return inside }
	var first *Edit
	var finder *catalog.Conversation
	for _, c := range current.Conversations {
		if c.Root() != c || !slices.ContainsFunc(c.Family(), holdsIt) {
			continue
		}
		edits, err := ChangesTo(ctx, current, c, path)
		if ctx.Err() != nil {
			return nil, nil, ctx.Err()
		} else if err != nil {
			remarks = append(remarks, wording.New("rollback-unread", "title", c.Label()).Because(err))
		}
		edits = slices.DeleteFunc(edits, func(edit Edit) bool { return edit.Inherited })
		slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Compare(a.At, b.At) })
		for i, edit := range edits {
			if first == nil || edit.At < first.At {
				first, finder = &edits[i], c
			}
			if i == len(edits)-1 || edits[i+1].Turn != edit.Turn {
				versions = append(versions, Version{c, edit.Turn, edit.At, edit.Source, edit.Unsure, edit.After, c, edit.Path, edit.Inferred})
			}
		}
	}
	slices.SortStableFunc(versions, func(a, b Version) int { return cmp.Compare(b.At, a.At) })
	if first != nil && first.Before.Kind != checkpoint.Absent {
		versions = append(versions, Version{At: first.At, Source: first.Source, Content: first.Before, KnownFrom: finder, Path: first.Path, Inferred: first.Inferred})
	}
	return versions, remarks, nil
}
