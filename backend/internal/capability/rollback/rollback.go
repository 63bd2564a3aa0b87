// Package rollback works out what a conversation's files held at an earlier point, from checkpoints, from snapshots and
// from the log, and whether anyone else has changed them since. It writes nothing.
package rollback

import (
	"cmp"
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
	// Unread names the subagents' logs and the snapshots that could not be read, so that Files may lack something.
	Unread []*wording.Reason
	// Remarks say what else is not covered.
	Remarks []*wording.Reason

	// folders come and go with the files in them, and have no line.
	folders []*File
}

// Plan goes back to just before the event of c's log that has the number from: a human message, or a turn's start.
// Turns that were rewound count too, since their changes may still be in the files.
func Plan(ctx context.Context, current *change.State, c *catalog.Conversation, from int64) (*Rollback, error) {
	return plan(ctx, current, c, from, 0)
}

// PlanTurn takes out the changes of one turn, which starts at the event with the number from. All later ones stay.
func PlanTurn(ctx context.Context, current *change.State, c *catalog.Conversation, from int64, turn int) (*Rollback, error) {
	return plan(ctx, current, c, from, turn)
}

func plan(ctx context.Context, current *change.State, c *catalog.Conversation, from int64, onlyTurn int) (*Rollback, error) {
	f, err := readFamily(ctx, current.View, c, from)
	if err != nil {
		return nil, err
	}
	entries, _ := current.Bin()
	f.noteRollbacks(entries, c)
	k := f.readCheckpoints(ctx, current.View, onlyTurn)
	var files []*File
	var walks []*walk
	for _, t := range k.sorted() {
		if ctx.Err() != nil {
			break
		}
		if file, w := k.goBack(current, c, t, onlyTurn); w != nil {
			walks = append(walks, w)
		} else if file != nil {
			files = append(files, file)
		}
	}
	writers, err := f.checkOtherWriters(ctx, current.View, c, walks, func(w *walk) bool { return w.assumed || w.verdict != untouched })
	if err != nil {
		return nil, err
	}
	for _, w := range walks {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		file := describe(current, c, w, writers[w], f.commandRiskOf(w, c.RealCwd))
		file.Step.Since, files = f.pointAt, append(files, file)
	}
	slices.SortFunc(files, func(a, b *File) int { return cmp.Compare(a.Path, b.Path) })
	rollback := &Rollback{Unread: f.unread, Remarks: k.remarks()}
	rollback.listFiles(files, k.damaged)
	return rollback, nil
}

// AsFound gives those of some files that are again as the conversation found them. Unlike a Plan, it keeps no other file's edits,
// and looks neither at commands nor at other conversations' logs.
func AsFound(ctx context.Context, current *change.State, c *catalog.Conversation, paths []string) (files []*File, err error) {
	only := fileNames{}
	for _, path := range paths {
		only[lastName(path)], only[lastName(realPath(path))] = true, true
	}
	f, err := readFamilyFor(ctx, current.View, c, 0, only)
	if err != nil {
		return nil, err
	}
	entries, _ := current.Bin()
	f.noteRollbacks(entries, c)
	k := f.readCheckpoints(ctx, current.View, 0)
	for _, t := range k.sorted() {
		if ctx.Err() != nil {
			break
		}
		if !only.has(t.path) {
			continue
		}
		file, w := k.goBack(current, c, t, 0)
		if w != nil {
			file = describe(current, c, w, nil, commandRisk{})
		}
		if file != nil && file.Already {
			files = append(files, file)
		}
	}
	return files, ctx.Err()
}

// goBack gives a file's line, or else the walk that is still to be described, or neither if there is nothing to say.
func (k *checkpoints) goBack(current *change.State, c *catalog.Conversation, t *trail, onlyTurn int) (*File, *walk) {
	if t.hasCheckpoint() || onlyTurn != 0 {
		return k.describe(current, c, t), nil
	}
	// With no checkpoint, the file's whole history is the evidence of who changed it.
	w := t.history.back(slices.Index(t.history.steps, t.revisions[0].step))
	if file := k.mergeSnapshots(current, c, t, w); file != nil {
		return file, nil
	}
	return nil, w
}

// mergeSnapshots gives nil unless someone else has changed the file, and only in other lines. What one of the turns'
// own commands may have changed is not kept.
func (k *checkpoints) mergeSnapshots(current *change.State, c *catalog.Conversation, t *trail, w *walk) *File {
	if w.verdict != changed || !t.isSnapshotted() {
		return nil
	}
	if file := k.describe(current, c, t); file != nil && (file.Merged || file.Already) && !file.ByCommand {
		return file
	}
	return nil
}

// Choose ticks the files that the user chose. It gives every file's line, and the ticked ones' steps.
func (r *Rollback) Choose(ticks change.Ticks) (lines []*change.File, steps []change.FileStep) {
	ticked := r.tick(func(file *File) bool { return ticks.Takes(file.Path, file.Safe) })
	for _, file := range r.Files {
		if file.Status = change.Skipped; ticked[file.Path] != nil {
			file.Status, steps = change.Planned, append(steps, file.Step)
		}
		file.Effect, lines = file.effect(), append(lines, file.File)
	}
	for _, folder := range r.folders {
		if ticked[folder.Path] != nil && len(steps) > 0 {
			steps = append(steps, folder.Step)
		}
	}
	return lines, withFolders(steps)
}
