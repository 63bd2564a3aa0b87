package rollback

import (
	"cmp"
	"slices"

	"dsh-keeper/backend/internal/store/checkpoint"
	"dsh-keeper/backend/internal/wording"
)

// Where a file's old content comes from, the best first.
const (
	FromCheckpoint = "checkpoint"
	FromSnapshot   = "snapshot"
	FromLog        = "log"
)

// revision is one change of one path. It has either a span or a step.
type revision struct {
	before, after Content
	from, until   int64
	span          *span
	step          *step
	// unsure says why it may be someone else's.
	unsure *wording.Reason
	// isBystander says that its span may only have seen what another tool did.
	isBystander bool
}

func (r *revision) source() string {
	if r.span != nil {
		return FromCheckpoint
	}
	return r.step.source()
}

func (s *step) source() string {
	if r := s.record; r != nil && !r.Skipped && s.before.restorable() && (r.Before.Absent && s.before.absent || r.Before.Sum != "" && r.Before.Sum == s.before.sum) {
		return FromSnapshot
	}
	return FromLog
}

func (r *revision) isInherited() bool {
	return r.span != nil && r.span.inherited || r.step != nil && r.step.inherited
}

// trail is the revisions of one path, from every source.
type trail struct {
	// path is where it is now, below root. logged is the path that commands knew.
	path, root, logged string
	// travelled says that it went along when its conversation moved, and its folders did not.
	travelled bool
	revisions []*revision
	// history is what the file tools did to it, or nil.
	history *history
}

func (t *trail) hasCheckpoint() bool {
	return slices.ContainsFunc(t.revisions, func(r *revision) bool { return r.span != nil })
}

func (t *trail) isRestorable() bool {
	first := slices.MinFunc(t.revisions, func(a, b *revision) int { return cmp.Compare(a.from, b.from) })
	_, err := first.before.Bytes()
	return err == nil
}

func (t *trail) covers(s *step) bool {
	return slices.ContainsFunc(t.revisions, func(r *revision) bool {
		if r.span == nil || r.span.log.of != s.by || r.span.Call == "" {
			return false
		}
		// The next call may be logged while a command's second checkpoint is still being taken.
		ended := max(s.Time, s.EndedAt)
		return r.span.call == s.Call || r.from <= ended && (r.span.Call == s.ID && s.Time <= r.until || r.span.Only == nil && ended <= r.until)
	})
}

// order sorts the revisions, and joins those in which spans that ran side by side saw the same change.
func (t *trail) order() {
	slices.SortStableFunc(t.revisions, func(a, b *revision) int { return cmp.Compare(a.from, b.from) })
	var joined []*revision
	for _, r := range t.revisions {
		if r.isBystander && t.explains(r) {
			continue
		}
		if len(joined) > 0 && r.span != nil {
			if last := joined[len(joined)-1]; last.span != nil && r.from < last.until && (!last.after.Is(r.before) || last.after.Mode != r.before.Mode) {
				if last.unsure = cmp.Or(last.unsure, r.unsure); r.until > last.until {
					last.after, last.until = r.after, r.until
				}
				continue
			}
		}
		joined = append(joined, r)
	}
	t.revisions = joined
}

// explains says that the tools which ran meanwhile account for all that changed beside a background job, or a
// command that only looks.
func (t *trail) explains(background *revision) bool {
	at, count := background.before, 0
	for _, r := range t.revisions {
		if r.span != nil && !r.isBystander && r.from < background.until && background.from < r.until && at.Is(r.before) {
			at, count = r.after, count+1
		}
	}
	return count > 0 && at.Is(background.after)
}

// inferSteps gives the steps' revisions their contents. That reads the file and its snapshots.
func (t *trail) inferSteps() {
	for _, r := range t.revisions {
		if s := r.step; s != nil {
			s.file.prepare()
			if r.before, r.after = contentOf(s.before), contentOf(s.after); s.record != nil && !s.before.absent {
				r.before.Mode = s.record.Mode
			}
		}
	}
}

// isSnapshotted says that snapshots give the very bytes before and after each revision.
func (t *trail) isSnapshotted() bool {
	return !slices.ContainsFunc(t.revisions, func(r *revision) bool {
		s := r.step
		return s.source() != FromSnapshot || !s.before.exact() || !s.after.exact() || s.before.guessed || s.after.guessed
	})
}

// undone is a path with the revisions of its trail taken out.
type undone struct {
	Content
	// merged says that someone else's changes stay in it, and conflict that they would be lost.
	merged, conflict bool
	// textOnly says that an edit was reversed from the log.
	textOnly bool
	// rolledBack is the last rollback that wrote it, as long as that took out the revision at hand.
	rolledBack earlierRollback
}

func (t *trail) undo(now Content, rolledBack earlierRollback) undone {
	u := undone{Content: now, rolledBack: rolledBack}
	for i := len(t.revisions) - 1; i >= 0; i-- {
		if slices.ContainsFunc(t.revisions[i:], func(r *revision) bool { return r.after.Sum == rolledBack.left && r.until <= rolledBack.at }) {
			u.rolledBack = earlierRollback{}
		}
		i = u.stepBack(t.revisions[:i+1])
	}
	return u
}

// stepBack takes out the last revision, or several that an earlier rollback took out already. It gives the earliest.
func (u *undone) stepBack(revisions []*revision) int {
	last := len(revisions) - 1
	r := revisions[last]
	if u.Is(r.after) && r.before.Doubt == nil && (r.step == nil || r.before.load != nil || r.before.Kind == checkpoint.Absent) {
		u.take(r.before, r)
		return last
	}
	for i, earlier := range slices.Backward(revisions) {
		if u.Is(earlier.before) && !u.Is(r.after) {
			u.takeModes(revisions[i:])
			return i
		}
	}
	// After an earlier rollback that kept someone's changes, only several revisions together fit.
	targets := targetsOf(revisions)
	nearest := nearestTo(u.Content, r.after, targets)
	for i := max(nearest, 0); i < len(targets); i++ {
		merged, fits := merge(r.after, u.Content, targets[i])
		// Taking a revision out twice would double a line that it removed, or remove the twin of one that it added.
		if (!fits || nearest >= 0) && lacks(u.Content, targets[i], r.after) {
			merged, fits = u.Content, true
		}
		if fits {
			u.Content, u.merged = merged, true
			u.takeModes(revisions[last-i:])
			return last - i
		}
	}
	// No lines show that a removed or replaced file was brought back and has changed again, but the bin does.
	if _, hasLines := textsOf(r.after); !hasLines && r.span != nil && u.rolledBack.at >= r.until && u.Kind == checkpoint.File && r.before.Kind == u.Kind {
		u.merged = true
		return last
	}
	// Where a snapshot has both sides, the merge has had the last word.
	_, areKnown := textsOf(r.before, r.after)
	if r.step == nil || areKnown && r.source() == FromSnapshot || !u.reverse(r) {
		u.conflict = u.conflict || r.step == nil || compare(u.state(), r.step.after) != same
		u.take(r.before, r)
	}
	return last
}

// targetsOf gives what the last revision left without that one, then without the last two, and so on while that is known.
func targetsOf(revisions []*revision) (targets []Content) {
	target := revisions[len(revisions)-1].after
	for _, r := range slices.Backward(revisions[max(len(revisions)-maxUndoneSteps, 0):]) {
		var fits bool
		if target.Is(r.after) {
			target = r.before
		} else if target, fits = merge(r.after, target, r.before); !fits {
			break
		}
		targets = append(targets, target)
	}
	return targets
}

func (u *undone) take(before Content, r *revision) {
	if before.Kind == u.Kind || before.isUnread() {
		u.takeModes([]*revision{r})
		before.Mode = u.Mode
	}
	u.Content = before
}

// takeModes leaves a mode that someone else has set since.
func (u *undone) takeModes(revisions []*revision) {
	for _, r := range slices.Backward(revisions) {
		if r.span != nil && r.before.Kind == u.Kind && r.after.Kind != checkpoint.Absent && r.after.Mode == u.Mode {
			u.Mode = r.before.Mode
		}
	}
}

// reverse takes out an edit of which only the log tells.
func (u *undone) reverse(r *revision) bool {
	now := u.state()
	reversed := r.step.reverse(now)
	if reversed.load == nil {
		return false
	}
	u.merged, u.textOnly = u.merged || compare(now, r.step.after) == different, reversed.sum != r.step.before.sum
	u.Content = fileWith(reversed.load(), u.Mode)
	u.Doubt = reversed.doubt
	return true
}

// riskTo is what the commands that no checkpoints cover may have done to a path.
func (k *checkpoints) riskTo(t *trail, name string, now Content) (found commandRisk) {
	first, last := t.revisions[0], t.revisions[len(t.revisions)-1]
	isAsLeft := now.Is(last.after)
	counts := func(ran command) bool { return !isAsLeft || ran.Time <= last.until }
	found.unproven = slices.ContainsFunc(k.uncovered, counts)
	if k.riskyIndex == nil {
		k.risky = slices.Concat(k.uncovered, k.detached)
		k.riskyIndex = indexOf(k.risky)
	}
	for i := range k.riskyIndex.Naming(t.logged, name) {
		ran, isDetached := k.risky[i], i >= len(k.uncovered)
		if isDetached && last.span != nil && last.span.call == ran.original && isAsLeft {
			continue
		}
		if counts(ran) && found.note(ran, ran.Time <= first.from) {
			break
		}
	}
	return found
}
