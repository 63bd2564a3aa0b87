package rollback

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/filecalls"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/checkpoint"
	"dsh-keeper/backend/internal/wording"
)

// span is a checkpoint.Span of the family's, with what its log says of it.
type span struct {
	*checkpoint.Span
	log *conversationLog
	// call is zero for a background job, and for a call that the log lacks.
	call      filecalls.Call
	inherited bool
	// turn is that of the family's top conversation.
	turn int
}

// checkpoints is what the checkpoints tell of a family from the point on.
type checkpoints struct {
	*family
	view    *catalog.View
	readers map[string]*checkpoint.Reader
	diffs   map[*checkpoint.Span]diff
	roots   map[string]string

	// own are all the family's spans, and taken those that count. others are other conversations' since the point.
	own, taken []*span
	others     []*checkpoint.Span
	// trails are by path, in its exact letter case: a rename may change nothing else.
	trails map[string]*trail
	// uncovered are the commands that ran with no checkpoints, and detached those that left a process running.
	uncovered, detached []command
	// risky are both, and riskyIndex finds those that name a file. They are made on first use.
	risky      []command
	riskyIndex *filecalls.Index
	// missing says why, once for each reason.
	missing []*wording.Reason
	// gaps are the paths that changed and are not held.
	gaps []checkpoint.Change
	// The folders whose repository's HEAD moved, and those whose repository was removed or made.
	headMoved, gitRemoved, gitMade []string
	damaged                        bool
	origins                        origins
}

// diff is what changed in a span. paths has each change by the fileKey that it had then.
type diff struct {
	changes []checkpoint.Change
	paths   map[string]bool
	err     error
}

// readCheckpoints takes the spans from the family's point on or, unless onlyTurn is 0, those of that turn.
func (f *family) readCheckpoints(ctx context.Context, view *catalog.View, onlyTurn int) *checkpoints {
	k := &checkpoints{
		family: f, view: view, readers: map[string]*checkpoint.Reader{}, diffs: map[*checkpoint.Span]diff{},
		roots: map[string]string{}, trails: map[string]*trail{}, origins: origins{made: map[string]bool{}, unheld: map[*span]bool{}},
	}
	k.readSpans()
	for _, s := range k.own {
		isLate := s.From >= f.pointAt
		if s.log == f.logs[0] && s.call.ID != "" {
			isLate = s.call.Seq >= f.point
		}
		if isLate && (onlyTurn == 0 || s.turn == onlyTurn) && ctx.Err() == nil {
			k.taken = append(k.taken, s)
			k.addSpan(s)
		}
	}
	for _, ran := range f.commands {
		if (onlyTurn == 0 || f.turnOf(ran.by, ran.original) == onlyTurn) && ctx.Err() == nil {
			k.addCommand(ran)
		}
	}
	k.addSteps(onlyTurn)
	return k
}

func (k *checkpoints) readSpans() {
	logs, ids := map[string]*conversationLog{}, []string{}
	for _, log := range k.logs {
		logs[layout.EncodeSegment(log.of.ID)], ids = log, append(ids, log.of.ID)
	}
	top := k.logs[0]
	spans, err := checkpoint.Spans(k.view.Home, 0, ids...)
	k.noteMissing(wording.Of(err))
	if len(spans) == 0 && !top.of.IsFork() {
		return
	}
	for _, s := range spans {
		k.own = append(k.own, k.spanOf(s, logs[s.Conversation]))
	}
	all, _ := checkpoint.Spans(k.view.Home, k.pointAt)
	for _, s := range all {
		if logs[s.Conversation] != nil {
			continue
		}
		// A fork's inherited calls were made by another conversation, which DSH 0.2 may not name.
		if own := k.spanOf(s, top); own.inherited && own.call.Time <= s.From && s.From <= own.call.EndedAt {
			k.own = append(k.own, own)
		} else {
			k.others = append(k.others, s)
		}
	}
	slices.SortStableFunc(k.own, func(a, b *span) int { return cmp.Compare(a.From, b.From) })
}

// spanOf goes by time too, because some models give many calls the same id.
func (k *checkpoints) spanOf(s *checkpoint.Span, log *conversationLog) *span {
	own := &span{Span: s, log: log, call: filecalls.Call{Time: s.From}}
	for _, call := range log.callsNamed(s.Call) {
		if call.Time <= s.From && (call.EndedAt == 0 || s.From <= call.EndedAt) {
			own.call, own.inherited = call, call.Seq < log.Seed.Count
		}
	}
	own.turn = k.turnOf(log.of, own.call)
	return own
}

func (k *checkpoints) noteMissing(why *wording.Reason) {
	for ; why != nil; why = why.Cause {
		if !slices.ContainsFunc(k.missing, func(other *wording.Reason) bool { return other.Code == why.Code }) {
			k.missing = append(k.missing, &wording.Reason{Code: why.Code, Values: why.Values})
		}
	}
}

func (k *checkpoints) diffOf(s *checkpoint.Span) diff {
	d, known := k.diffs[s]
	if known {
		return d
	}
	switch {
	case s.IsOpen() && s.Missing == nil:
		d.err = wording.New("checkpoint-running")
	case !s.IsWhole():
		d.err = cmp.Or(s.Missing, wording.New("checkpoint-cut-short"))
	case k.readers[s.Store] == nil:
		k.readers[s.Store], d.err = checkpoint.OpenReader(k.view.Home, s.Store)
	}
	if d.err == nil {
		d.changes, d.err = k.readers[s.Store].Diff(s.Before, s.After)
	}
	if d.err != nil {
		d.changes = nil
	}
	d.changes = slices.DeleteFunc(d.changes, func(c checkpoint.Change) bool { return !k.mayHaveChanged(s, c) })
	d.paths = map[string]bool{}
	for _, c := range d.changes {
		d.paths[k.keyThen(s, c.Path)] = true
	}
	k.diffs[s] = d
	return d
}

// mayHaveChanged leaves a file tool only its own files and their folders. Its paths may have their links resolved.
func (k *checkpoints) mayHaveChanged(s *checkpoint.Span, c checkpoint.Change) bool {
	plain := func(path string) string { return strings.ToUpper(strings.ReplaceAll(path, `\`, "/")) + "/" }
	name, isFolder := plain(c.Path), c.Before.Kind == checkpoint.Folder || c.After.Kind == checkpoint.Folder
	return s.Only == nil || slices.ContainsFunc(s.Only, func(path string) bool {
		for _, root := range []string{s.Cwd, k.realRoot(s.Cwd)} {
			if below, inside := moves.Below(root, path); inside {
				below = plain(below)
				return below == name || isFolder && strings.HasPrefix(below, name)
			}
		}
		// The path lies outside, unless a link that led to the workspace has gone.
		return !fsx.Exists(s.Cwd) && (strings.HasSuffix(plain(path), "/"+name) || isFolder && strings.Contains(plain(path), "/"+name))
	})
}

func (k *checkpoints) realRoot(folder string) string {
	if k.roots[folder] == "" {
		k.roots[folder] = realPath(folder)
	}
	return k.roots[folder]
}

func (k *checkpoints) keyThen(s *checkpoint.Span, name string) string {
	return fileKey(moves.Join(k.realRoot(s.Cwd), name))
}

// trailOf finds a span's path where it is now. The links in the path itself are not followed.
func (k *checkpoints) trailOf(s *span, name string) *trail {
	root := s.log.moves.Locate(s.Cwd, s.From)
	located := s.log.moves.Locate(moves.Join(s.Cwd, name), s.From)
	travelled := located != moves.Join(root, name)
	if travelled {
		root = located[:max(len(located)-len(name)-1, 1)]
	}
	root = k.realRoot(root)
	path := moves.Join(root, name)
	if k.trails[path] == nil {
		k.trails[path] = &trail{path: path, root: root, logged: moves.Join(s.Cwd, name)}
	}
	k.trails[path].travelled = k.trails[path].travelled || travelled
	return k.trails[path]
}

func (k *checkpoints) addSpan(s *span) {
	d := k.diffOf(s.Span)
	// A file tool's change is still in its snapshot or the log.
	if k.damaged = k.damaged || d.err != nil && s.IsWhole(); s.Only == nil || s.IsWhole() {
		k.noteMissing(wording.Of(d.err))
	}
	if len(d.changes) == 0 {
		return
	}
	overlapping := slices.DeleteFunc(slices.Clone(k.others), func(other *checkpoint.Span) bool { return !s.Overlaps(other) })
	for _, job := range k.own {
		if job.Call == "" && job.Overlaps(s.Span) {
			overlapping = append(overlapping, job.Span)
		}
	}
	looking := k.lookingCommand(s)
	for _, c := range d.changes {
		isHeld := func(kind checkpoint.Kind) bool { return kind != checkpoint.Excluded && kind != checkpoint.Special }
		switch k.origins.note(s, c); {
		case c.Before.Kind == checkpoint.Repository || c.After.Kind == checkpoint.Repository:
			k.noteRepository(filepath.Dir(moves.Join(s.log.moves.Locate(s.Cwd, s.From), c.Path)), c)
		case !isHeld(c.Before.Kind) || !isHeld(c.After.Kind) && c.Before.Kind != checkpoint.File && c.Before.Kind != checkpoint.Link:
			k.gaps = append(k.gaps, c)
		default:
			reader, t := k.readers[s.Store], k.trailOf(s, c.Path)
			r := &revision{
				before: contentIn(reader, c.Before), after: contentIn(reader, c.After), from: s.From, until: s.End,
				span: s, unsure: k.doubtOwner(s, c.Path, overlapping), isBystander: s.Background,
			}
			if looking != nil && (c.Before.Kind != checkpoint.Absent || c.After.Kind != checkpoint.Folder) {
				r.unsure, r.isBystander = cmp.Or(r.unsure, wording.New("checkpoint-only-looked", "command", shown(looking))), true
			}
			t.revisions = append(t.revisions, r)
		}
	}
}

// lookingCommand gives the span's command if that changes no file. What changed meanwhile is most likely the user's.
func (k *checkpoints) lookingCommand(s *span) *filecalls.Command {
	for _, ran := range k.commands {
		if ran.by == s.log.of && ran.original == s.call && ran.OnlyLooks() {
			return ran.Command
		}
	}
	return nil
}

func (k *checkpoints) noteRepository(folder string, c checkpoint.Change) {
	switch made := slices.Index(k.gitMade, folder); {
	case c.Before.Kind == checkpoint.Absent:
		k.gitMade = append(k.gitMade, folder)
	case c.After.Kind == checkpoint.Absent && made >= 0:
		k.gitMade = slices.Delete(k.gitMade, made, made+1)
	case c.After.Kind == checkpoint.Absent:
		k.gitRemoved = append(k.gitRemoved, folder)
	case made < 0:
		k.headMoved = append(k.headMoved, folder)
	}
}

// doubtOwner says why a change in a span may be someone else's.
func (k *checkpoints) doubtOwner(s *span, name string, overlapping []*checkpoint.Span) *wording.Reason {
	if s.Background {
		return wording.New("checkpoint-background")
	}
	key := k.keyThen(s.Span, name)
	for _, other := range overlapping {
		// A file tool says exactly what it changes, whatever runs beside it.
		if s.Only != nil && other.Only == nil {
			continue
		}
		d := k.diffOf(other)
		relative, inside := moves.Below(fileKey(k.realRoot(other.Cwd)), key)
		if !d.paths[key] && (d.err == nil || !inside || !k.mayHaveChanged(other, checkpoint.Change{Path: relative})) {
			continue
		}
		if other.Call == "" {
			return wording.New("checkpoint-background")
		}
		title := layout.DecodeSegment(other.Conversation)
		if c := k.view.Find(title); c != nil {
			title = c.Root().Label()
		}
		return wording.New("checkpoint-overlap", "title", title)
	}
	return nil
}

// laterWriter finds another conversation whose tool changed a file after its first revision.
func (k *checkpoints) laterWriter(t *trail) *catalog.Conversation {
	for _, other := range k.others {
		if other.From >= t.revisions[0].until && !other.Background && k.diffOf(other).paths[fileKey(t.path)] {
			if c := k.view.Find(layout.DecodeSegment(other.Conversation)); c != nil {
				return c.Root()
			}
		}
	}
	return nil
}

func (k *checkpoints) addCommand(ran command) {
	isCovered := false
	for _, s := range k.own {
		// A program's spans cover the calls that it made.
		isAround := s.Tool == "run_code" && s.call.ID != "" && s.call.Seq <= ran.Seq && (s.call.EndedAt == 0 || ran.original.Time <= s.call.EndedAt) &&
			s.call.Turn == ran.Turn
		if s.log.of != ran.by || s.call != ran.original && !isAround {
			continue
		}
		if isCovered = k.diffOf(s.Span).err == nil; !isCovered {
			break
		}
	}
	if !isCovered {
		k.uncovered = append(k.uncovered, ran)
	} else if ran.MayKeepRunning && !ran.IsJob() {
		k.detached = append(k.detached, ran)
	}
}

// addSteps completes the trails with the file tools' changes that no checkpoint has, and puts them in order.
func (k *checkpoints) addSteps(onlyTurn int) {
	byFile := map[string][]*trail{}
	for _, t := range k.trails {
		byFile[fileKey(t.path)] = append(byFile[fileKey(t.path)], t)
	}
	for key, h := range k.files {
		steps := slices.DeleteFunc(slices.Clone(h.steps), func(s *step) bool {
			return !s.late || onlyTurn != 0 && k.turnOf(s.by, s.Call) != onlyTurn
		})
		if len(steps) == 0 {
			continue
		}
		// A snapshot may hold a file that checkpoints leave out.
		trails := slices.DeleteFunc(byFile[key], func(t *trail) bool {
			isUseless := !t.isRestorable()
			if isUseless {
				delete(k.trails, t.path)
			}
			return isUseless
		})
		if len(trails) == 0 {
			trails = []*trail{{path: h.path, root: filepath.Dir(h.path), logged: steps[0].logged}}
			k.trails[h.path] = trails[0]
		}
		own := trails[max(slices.IndexFunc(trails, func(t *trail) bool { return t.path == h.path }), 0)]
		own.history = h
		for _, s := range steps {
			if !slices.ContainsFunc(trails, func(t *trail) bool { return t.covers(s) }) {
				own.revisions = append(own.revisions, &revision{from: s.order, until: s.order, step: s})
			}
		}
	}
	for _, t := range k.trails {
		t.order()
	}
}

// sorted gives the trails by path.
func (k *checkpoints) sorted() []*trail {
	return slices.SortedFunc(maps.Values(k.trails), func(a, b *trail) int { return cmp.Compare(a.path, b.path) })
}
