// Package rollback works out what a conversation's files held at an earlier point, from snapshots and from the log,
// and whether anyone else has changed them since. It writes nothing.
package rollback

import (
	"context"
	"slices"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/wording"
)

// Rollback is the file side of a rewind.
type Rollback struct {
	// Files are all that the conversation and its subagents changed from the point on, by path.
	Files []*File
	// RanShell says that commands ran after the point, whose changes to files are not covered.
	RanShell bool
	// Unread names the subagents' logs and the snapshots that could not be read, so that Files may lack something.
	Unread []*wording.Reason
}

// Plan goes back to just before the event of c's log that has the number from: a human message, or a turn's start.
// Turns that were rewound count too, since their changes may still be in the files.
func Plan(ctx context.Context, current *change.State, c *catalog.Conversation, from int64) (*Rollback, error) {
	f, err := readFamily(ctx, current.View, c, from)
	if err != nil {
		return nil, err
	}
	entries, _ := current.Bin()
	f.noteRollbacks(entries, c)
	var walks []*walk
	for _, h := range f.sorted() {
		if first := slices.IndexFunc(h.steps, func(s *step) bool { return s.late }); first >= 0 && ctx.Err() == nil {
			walks = append(walks, h.back(first))
		}
	}
	writers, err := f.checkOtherWriters(ctx, current.View, c, walks, func(w *walk) bool { return w.assumed || w.verdict != untouched })
	if err != nil {
		return nil, err
	}
	rollback := &Rollback{RanShell: len(f.commands) > 0, Unread: f.unread}
	for _, w := range walks {
		file := describe(current, c, w, writers[w], f.commandRiskOf(w, c.RealCwd))
		file.Step.Since, rollback.Files = f.pointAt, append(rollback.Files, file)
	}
	return rollback, nil
}

// Choose ticks the files that the user chose. It gives every file's line, and the ticked ones' steps.
func (r *Rollback) Choose(ticks change.Ticks) (lines []*change.File, steps []change.FileStep) {
	for _, file := range r.Files {
		if file.Status = change.Skipped; file.Offered && ticks.Takes(file.Path, file.Safe) {
			file.Status, steps = change.Planned, append(steps, file.Step)
		}
		lines = append(lines, file.File)
	}
	return lines, steps
}
