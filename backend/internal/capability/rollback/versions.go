package rollback

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/checkpoint"
	"dsh-keeper/backend/internal/store/snapshot"
	"dsh-keeper/backend/internal/wording"
)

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

// ID names a version for as long as it is known, whichever others come and go.
func (v Version) ID() string {
	return fmt.Sprintf("%.4x", sha256.Sum256(fmt.Appendln(nil, v.KnownFrom.ID, v.Turn, v.At, v.Kind)))
}

// Versions gives those of the file at an absolute path, newest first, from the conversations with these ids or else from all.
// A turn that removed the file has an Absent one. The remarks name the conversations that could not be read.
func Versions(ctx context.Context, current *change.State, path string, among ...string) (versions []Version, remarks []*wording.Reason, err error) {
	path = filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))
	roots := slices.DeleteFunc(slices.Clone(current.Conversations), func(c *catalog.Conversation) bool {
		return c.Root() != c || len(among) > 0 && !slices.Contains(among, c.ID)
	})
	isCertain := func(*catalog.Conversation) bool { return true }
	if len(among) == 0 {
		isCertain = checkpointsName(ctx, current.View, path)
	}
	found, failures := make([][]Edit, len(roots)), make([]error, len(roots))
	err = fsx.OnAllCores(ctx, len(roots), func(i int) {
		found[i], failures[i] = ownEdits(ctx, current.View, roots[i], path, slices.ContainsFunc(roots[i].Family(), isCertain))
	})
	if err != nil {
		return nil, nil, err
	}
	var first *Edit
	var finder *catalog.Conversation
	for place, c := range roots {
		if failures[place] != nil {
			remarks = append(remarks, wording.New("rollback-unread", "title", c.Label()).Because(failures[place]))
		}
		edits := found[place]
		for i, edit := range edits {
			if first == nil || edit.At < first.At {
				first, finder = &edits[i], c
			}
			if i == len(edits)-1 || edits[i+1].Turn != edit.Turn {
				versions = append(versions, Version{c, edit.Turn, edit.At, edit.Source, edit.Unsure, edit.After, c, edit.Path, edit.Inferred})
			}
		}
	}
	// Of two turns with one time, the later comes first.
	slices.Reverse(versions)
	slices.SortStableFunc(versions, func(a, b Version) int { return cmp.Compare(b.At, a.At) })
	if first != nil && first.Before.Kind != checkpoint.Absent {
		versions = append(versions, Version{At: first.At, Source: first.Source, Content: first.Before, KnownFrom: finder, Path: first.Path, Inferred: first.Inferred})
	}
	return versions, remarks, nil
}

// ownEdits gives a conversation's edits of a path by time. It reads only as much as it takes to rule them out.
func ownEdits(ctx context.Context, view *catalog.View, c *catalog.Conversation, path string, isCertain bool) ([]Edit, error) {
	if !isCertain && !slices.ContainsFunc(c.Family(), func(member *catalog.Conversation) bool {
		return isIn(member.RealCwd, path) || snapshotsName(member, path)
	}) {
		return nil, nil
	}
	f, err := readFamily(ctx, view, c, 0)
	if err != nil || !isCertain && f.files[fileKey(path)] == nil {
		return nil, err
	}
	edits := slices.DeleteFunc(f.readCheckpoints(ctx, view, 0).edits(ctx, path), func(edit Edit) bool { return edit.Inherited })
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Compare(a.At, b.At) })
	return edits, nil
}

func isIn(folder, path string) bool {
	_, inside := within(folder, path)
	return inside
}

// snapshotsName finds a file tool's change outside its workspace. It resolves links only where the name fits.
func snapshotsName(c *catalog.Conversation, path string) bool {
	if !c.HasSnapshots {
		return false
	}
	records, _ := snapshot.Read(c.Snapshots())
	return slices.ContainsFunc(records, func(r *snapshot.Record) bool {
		return strings.EqualFold(filepath.Base(r.Path), filepath.Base(path)) && fileKey(realPath(r.Path)) == fileKey(path)
	})
}

// checkpointsName tells the conversations in whose spans a file of this name changed, in one pass over all spans.
func checkpointsName(ctx context.Context, view *catalog.View, path string) func(*catalog.Conversation) bool {
	k := &checkpoints{view: view, readers: map[string]*checkpoint.Reader{}, diffs: map[*checkpoint.Span]diff{}, roots: map[string]string{}}
	holders, named := map[string]bool{}, map[string]bool{}
	for _, c := range view.Conversations {
		holders[layout.EncodeSegment(c.ID)] = isIn(c.RealCwd, path)
	}
	// A workspace may have been relinked since, so only the end of the path is compared.
	whole := strings.ToUpper(filepath.ToSlash(path))
	spans, _ := checkpoint.Spans(view.Home, 0)
	for _, s := range spans {
		if ctx.Err() == nil && !named[s.Conversation] && (holders[s.Conversation] || isIn(k.realRoot(s.Cwd), path)) {
			named[s.Conversation] = slices.ContainsFunc(k.diffOf(s).changes, func(c checkpoint.Change) bool {
				return strings.HasSuffix(whole, "/"+strings.ToUpper(c.Path))
			})
			clear(k.diffs)
		}
	}
	return func(c *catalog.Conversation) bool { return named[layout.EncodeSegment(c.ID)] }
}
