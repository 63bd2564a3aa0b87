package rollback

import (
	"cmp"
	"context"
	"slices"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/store/checkpoint"
)

// Written gives the files inside the workspace that the conversation's tools and commands wrote and that still exist, by
// path. What a fork inherited is its parent's, and is left out.
func Written(ctx context.Context, current *change.State, c *catalog.Conversation) ([]change.Written, error) {
	all, err := WrittenWithFolders(ctx, current, c)
	return slices.DeleteFunc(all, func(one change.Written) bool { return one.SHA256 == change.SeenFolder }), err
}

// WrittenWithFolders is Written with the folders that checkpoints show it to have made.
func WrittenWithFolders(ctx context.Context, current *change.State, c *catalog.Conversation) ([]change.Written, error) {
	f, err := readFamily(ctx, current.View, c, 0)
	if err != nil {
		return nil, err
	}
	k := f.readCheckpoints(ctx, current.View, 0)
	trails := slices.DeleteFunc(k.sorted(), func(t *trail) bool {
		t.revisions = slices.DeleteFunc(t.revisions, func(r *revision) bool {
			return r.isInherited() || r.step != nil && r.step.record != nil && r.step.record.Failed
		})
		return len(t.revisions) == 0
	})
	removed := removedIn(trails, nil)
	var files []change.Written
	var walks []*walk
	for _, t := range trails {
		switch name, inside := within(c.RealCwd, t.path); {
		case !inside || ctx.Err() != nil:
		case t.hasCheckpoint():
			if file, exists := k.written(t, c.RealCwd, name, removed); exists {
				files = append(files, file)
			}
		default:
			if w := t.history.back(slices.Index(t.history.steps, t.revisions[0].step)); w.now.exists() {
				walks = append(walks, w)
			}
		}
	}
	if _, err := f.checkOtherWriters(ctx, current.View, c, walks, func(w *walk) bool { return w.assumed }); err != nil {
		return nil, err
	}
	for _, w := range walks {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		origin, risk := w.steps[w.first], f.commandRiskOf(w, c.RealCwd)
		files = append(files, risk.on(change.Written{
			Path: w.path, SHA256: w.now.sum, Source: origin.source(),
			// A file that a patch moved there was not created, and nor was one that a command may have removed first.
			Created:   origin.before.absent && origin.MovedFrom == "" && !risk.early,
			Untouched: w.verdict == untouched && (risk.namedBy == nil || risk.early),
		}))
	}
	slices.SortFunc(files, func(a, b change.Written) int { return cmp.Compare(a.Path, b.Path) })
	return files, nil
}

func (e commandRisk) on(file change.Written) change.Written {
	if e.namedBy != nil {
		file.Command = e.reason()
	} else {
		file.Doubt = e.reason()
	}
	return file
}

func (k *checkpoints) written(t *trail, root, name string, removed *removedFiles) (_ change.Written, exists bool) {
	now, seen, err := Present(root, t.path)
	if err != nil || seen == "" {
		return change.Written{}, false
	}
	t.inferSteps()
	first, risk := t.revisions[0], k.riskTo(t, name, now)
	file := risk.on(change.Written{
		Path: t.path, SHA256: seen, Source: first.source(), Untouched: now.Is(t.revisions[len(t.revisions)-1].after),
		Created: first.before.Kind == checkpoint.Absent && first.before.Doubt == nil && !risk.early && !removed.mayBe(t) && !k.mayBeOnlyCopy(t),
	})
	for i, r := range t.revisions {
		file.Command, file.Untouched = cmp.Or(file.Command, r.unsure), file.Untouched && (i == 0 || r.before.Is(t.revisions[i-1].after))
	}
	return file, seen != change.SeenFolder || file.Created && file.Command == nil
}
