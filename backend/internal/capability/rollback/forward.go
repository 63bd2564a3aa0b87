package rollback

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"path/filepath"
	"slices"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/store/checkpoint"
	"dsh-keeper/backend/internal/wording"
)

// Matches is Is, with the modes too where both are known.
func (c Content) Matches(other Content) bool {
	return c.Is(other) && len(Modes(c.Mode, other.Mode)) == 0
}

// Modes gives two permissions in octal if both are known and they differ, and otherwise none.
func Modes(from, to fs.FileMode) []string {
	if from == 0 || to == 0 || from == to {
		return []string{}
	}
	return []string{fmt.Sprintf("%o", from), fmt.Sprintf("%o", to)}
}

// applied is a content with edits made to it.
type applied struct {
	Content
	// merged says that an edit met other lines than it was made on, and conflict that one did not fit them.
	merged, conflict, inferred bool
}

func (a *applied) apply(edit Edit) {
	next, fits := edit.After, a.Is(edit.Before) || a.Is(edit.After)
	if !fits {
		if next, fits = merge(edit.Before, a.Content, edit.After); fits {
			a.merged = true
		} else if next = edit.After; lacks(a.Content, edit.After, edit.Before) {
			next, fits = a.Content, true
		}
	}
	// A mode that the edit did not set stays.
	if next.Mode = edit.After.Mode; a.Kind == next.Kind && len(Modes(edit.Before.Mode, edit.After.Mode)) == 0 {
		next.Mode = cmp.Or(a.Mode, next.Mode)
	}
	a.Content, a.conflict = next, a.conflict || !fits
	a.inferred = a.inferred || edit.Inferred
}

// Net gives what one path's edits make of what the first one found. Mixed says that others' changes between them could
// not be left out.
func Net(edits []Edit) (after Content, mixed bool) {
	// nets has the result so far before each edit.
	net, nets := applied{Content: edits[0].Before}, []applied{}
	for i, edit := range edits {
		// A file that was rolled back has lost what came between.
		if i > 0 && !edit.Before.Is(edits[i-1].After) {
			if at := slices.IndexFunc(edits[:i], func(earlier Edit) bool { return earlier.Before.Is(edit.Before) }); at >= 0 {
				net = nets[at]
			}
		}
		nets = append(nets, net)
		// A content that is not known is no sign of anyone else.
		isKnown := net.isKnown() && edit.Before.isKnown()
		if net.apply(edit); net.conflict && isKnown {
			after = edits[len(edits)-1].After
			return after, after.Kind == checkpoint.File
		}
		net.conflict = false
	}
	return net.Content, false
}

func (c Content) isKnown() bool { return c.Is(c) && c.Doubt == nil }

// PlanRedo puts the files as they were before the rewind whose marker has the number from. It takes out the changes of the
// turns after lastTurn, and makes those of the forgotten turns again.
func PlanRedo(ctx context.Context, current *change.State, c *catalog.Conversation, from int64, lastTurn int, forgotten []int) (*Rollback, error) {
	back, err := Plan(ctx, current, c, from)
	if err != nil {
		return nil, err
	}
	f, err := readFamily(ctx, current.View, c, 0)
	if err != nil {
		return nil, err
	}
	// What only later turns changed goes back as in any rewind.
	byPath := map[string]*File{}
	for _, file := range slices.Concat(back.Files, back.folders) {
		byPath[file.Path] = file
	}
	k := f.readCheckpoints(ctx, current.View, 0)
	for _, edits := range ByPath(k.edits(ctx, "")) {
		var way []Edit
		for _, edit := range slices.Backward(edits) {
			if edit.Before, edit.After = edit.After, edit.Before; edit.Turn > lastTurn {
				way = append(way, edit)
			}
		}
		again := slices.DeleteFunc(edits, func(edit Edit) bool { return !slices.Contains(forgotten, edit.Turn) })
		if len(again) == 0 {
			continue
		}
		file := planWay(current, c, append(way, again...))
		if later := byPath[file.Path]; later != nil && later.Offered && !later.Safe && later.Kind != KindFolder && file.Safe {
			file.Safe, file.Merged, file.Conflict, file.ByCommand, file.Why = false, false, later.Conflict, later.ByCommand, later.Why
		}
		byPath[file.Path] = file
	}
	files := slices.DeleteFunc(slices.Collect(maps.Values(byPath)), func(file *File) bool { return file.Already })
	slices.SortFunc(files, func(a, b *File) int { return cmp.Compare(a.Path, b.Path) })
	if at := slices.IndexFunc(files, func(file *File) bool { return file.Why != nil && errors.Is(file.Why, checkpoint.ErrDamaged) }); at >= 0 {
		k.damaged = true
		k.noteMissing(files[at].Why)
	}
	redo := &Rollback{Unread: f.unread, Remarks: k.remarks()}
	redo.listFiles(files, k.damaged)
	return redo, ctx.Err()
}

// planWay makes the edits that a path still lacks.
func planWay(current *change.State, c *catalog.Conversation, way []Edit) *File {
	var unsure *wording.Reason
	file := planPut(current, c, way[0].Path, way[len(way)-1].Source, func(now Content) applied {
		then := applied{Content: now}
		for rest := way; len(rest) > 0; {
			// Edits that were never rolled back, or have been already, are passed over.
			done := len(rest)
			for done > 0 && !then.Matches(rest[done-1].After) {
				done--
			}
			if done == 0 {
				then.apply(rest[0])
				unsure, done = cmp.Or(unsure, rest[0].Unsure), 1
			}
			rest = rest[done:]
		}
		return then
	})
	if file.Offered && unsure != nil {
		file.Conflict, file.Safe, file.Why = cmp.Or(file.Conflict, CannotTell), false, sentences(unsure, file.Why)
	}
	return file
}

// Plan puts the version in place of whatever is there now. The user has picked it, so it starts ticked.
func (v Version) Plan(current *change.State) *Rollback {
	file := planPut(current, v.KnownFrom, v.Path, v.Source, func(now Content) applied {
		then := v.Content
		if then.Kind == now.Kind {
			then.Mode = cmp.Or(then.Mode, now.Mode)
		}
		return applied{Content: then, inferred: v.Inferred}
	})
	file.Safe = file.Offered
	back := &Rollback{}
	back.listFiles([]*File{file}, false)
	return back
}

// planPut plans to give a path the content that want makes of its present one.
func planPut(current *change.State, c *catalog.Conversation, path, source string, want func(now Content) applied) *File {
	file := &File{File: &change.File{Path: path, Status: change.Skipped, Source: source}, Name: path, Kind: KindFile, Fidelity: Exact, Outside: true}
	root := filepath.Dir(path)
	if name, inside := within(realPath(c.Header.Cwd), path); inside {
		file.Name, file.Outside, root = filepath.ToSlash(name), false, c.RealCwd
	}
	now, err := file.look(current, c, root)
	then := want(now)
	if file.Already = err == nil && then.Matches(now); file.Already {
		file.Why = wording.New("history-already")
		return file
	}
	if err = cmp.Or(err, then.Unknown()); err == nil {
		file.Step, err = then.Step(root, path, file.Seen)
	}
	if err != nil {
		file.Fidelity, file.Why = Impossible, wording.Of(err)
		return file
	}
	var merged *wording.Reason
	if then.conflict {
		file.Conflict = Changed
	} else if file.Merged = then.merged; file.Merged {
		merged = wording.New("checkpoint-merged")
	}
	if then.Doubt != nil || then.inferred {
		file.Fidelity = Approximate
	}
	file.Kind, file.Removes, file.Step.Since = kindOf(then.Content, now), then.Kind == checkpoint.Absent, math.MaxInt64
	file.Offered, file.Safe = true, !then.conflict && then.Doubt == nil && !file.Outside
	file.Why = sentences(file.conflictReason(), merged, file.outsideReason(), InferredReason(then.inferred), then.Doubt)
	file.sides = sidesOf(now, then.Content)
	return file
}

// Unknown is the error for a file of which only its being there is known.
func (c Content) Unknown() error {
	if c.Kind == checkpoint.File && c.load == nil {
		return wording.New("history-not-known")
	}
	return nil
}
