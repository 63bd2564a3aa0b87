package rollback

import (
	"context"
	"slices"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/fsx"
)

// checkOtherWriters finds, for each walk that needs it, another conversation that changed its file after the walk's
// first step. It reads only the logs that were written since then, of conversations whose folder holds such a file.
func (f *family) checkOtherWriters(ctx context.Context, view *catalog.View, c *catalog.Conversation, walks []*walk,
	needs func(*walk) bool,
) (map[*walk]*catalog.Conversation, error) {
	walks = slices.DeleteFunc(slices.Clone(walks), func(w *walk) bool { return !needs(w) })
	writers, ours := map[*walk]*catalog.Conversation{}, c.Family()
	byFile := map[string]*walk{}
	for _, w := range walks {
		byFile[fileKey(w.path)] = w
	}
	for _, other := range view.Conversations {
		if len(writers) == len(walks) || slices.Contains(ours, other) || !mayHaveWritten(other, walks) {
			continue
		}
		// A log that is damaged still tells what came before the damage.
		log, _ := readLog(ctx, other, 0, nil)
		for _, s := range log.steps {
			w := byFile[fileKey(f.locate(log, s))]
			if w != nil && writers[w] == nil && !s.inherited && s.Time > w.steps[w.first].Time && !w.has(s) {
				writers[w] = other
				w.markChanged()
			}
		}
	}
	return writers, ctx.Err()
}

func mayHaveWritten(other *catalog.Conversation, walks []*walk) bool {
	writtenAt := fsx.StampOf(other.Log).Time().Add(coarsestClock).UnixMilli()
	return slices.ContainsFunc(walks, func(w *walk) bool {
		if writtenAt < w.steps[w.first].Time {
			return false
		}
		_, inside := within(other.RealCwd, w.path)
		return inside
	})
}

// has says whether a fork's history holds its own copy of its parent's step.
func (h *history) has(theirs *step) bool {
	return slices.ContainsFunc(h.steps, func(s *step) bool { return s.ID == theirs.ID && s.Time == theirs.Time })
}
