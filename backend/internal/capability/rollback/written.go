package rollback

import (
	"context"
	"slices"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
)

// Written gives the files inside the workspace that successful calls wrote and that still exist, by path.
// Their links are resolved. What a fork inherited is its parent's, and is left out.
func Written(ctx context.Context, current *change.State, c *catalog.Conversation) ([]change.Written, error) {
	f, err := readFamily(ctx, current.View, c, 0)
	if err != nil {
		return nil, err
	}
	var walks []*walk
	for _, h := range f.sorted() {
		first := slices.IndexFunc(h.steps, func(s *step) bool { return !s.inherited && (s.record == nil || !s.record.Failed) })
		if _, inside := within(c.RealCwd, h.path); inside && first >= 0 && ctx.Err() == nil {
			if w := h.back(first); h.now.exists() {
				walks = append(walks, w)
			}
		}
	}
	if _, err := f.checkOtherWriters(ctx, current.View, c, walks, func(w *walk) bool { return w.assumed }); err != nil {
		return nil, err
	}
	files := make([]change.Written, len(walks))
	for i, w := range walks {
		origin, risk := w.steps[w.first], f.commandRiskOf(w, c.RealCwd)
		files[i] = change.Written{
			Path: w.path, SHA256: w.now.sum,
			// A file that a patch moved there was not created, and nor was one that a command may have removed first.
			Created:   origin.before.absent && origin.MovedFrom == "" && !risk.early,
			Untouched: w.verdict == untouched && (risk.namedBy == nil || risk.early),
		}
		if risk.namedBy != nil {
			files[i].Command = risk.reason()
		} else {
			files[i].Doubt = risk.reason()
		}
	}
	return files, nil
}
