package rollback

import (
	"cmp"
	"context"
	"slices"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/filecalls"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/store/snapshot"
	"dsh-keeper/backend/internal/wording"
)

// step is one change of one file.
type step struct {
	filecalls.Change
	by *catalog.Conversation
	// logged is its Path as the log has it, and so as commands knew it.
	logged string
	// order is its time, raised where needed so that it never decreases within a log.
	order int64
	// late says that it comes after the rewind point.
	late      bool
	inherited bool
	record    *snapshot.Record
	// unlogged says that only its record tells of it, whose Seq may date from before a migration.
	unlogged bool

	file *history
	edit edit
	// arrival is the other half of a move, in the history of the file that was moved to.
	arrival       *step
	before, after state
}

// history is all that a conversation and its subagents did to one file.
type history struct {
	// path is where the file is now, with links resolved.
	path  string
	steps []*step
	now   onDisk
	// rolledBackTo has the checksums that Keeper's rollbacks left it with, as far as the bin still tells. "" is no file.
	rolledBackTo []string
	ready        bool
}

// family is what a conversation and its subagents did.
type family struct {
	files map[string]*history
	// logs has the conversation's own first.
	logs []*conversationLog
	// point is the number of the event that the point lies before, and pointAt its time.
	point, pointAt int64
	// commands are those that they ran after the point, or that may still have been running then.
	commands []command
	// index finds those that name a file. It is made on first use.
	index  *filecalls.Index
	unread []*wording.Reason
	// rolledBack has the last rollback that wrote each file, as far as the bin still tells.
	rolledBack map[string]earlierRollback
	// spelled holds each file's first spelling, so that a Windows log which was imported elsewhere still names one file.
	spelled, resolved map[string]string
}

// earlierRollback is when a rollback wrote a file, and the SHA-256 that it left.
type earlierRollback struct {
	at   int64
	left string
}

// readFamily fails only for the conversation's own log. The point lies just before the event numbered from.
func readFamily(ctx context.Context, view *catalog.View, c *catalog.Conversation, from int64) (*family, error) {
	return readFamilyFor(ctx, view, c, from, nil)
}

// readFamilyFor keeps only what was done to some files, since a step holds its texts.
func readFamilyFor(ctx context.Context, view *catalog.View, c *catalog.Conversation, from int64, only fileNames) (*family, error) {
	f := &family{point: from, files: map[string]*history{}, spelled: map[string]string{}, resolved: map[string]string{}}
	var steps []*step
	for _, member := range c.Family() {
		log, err := readLog(ctx, member, from, only)
		if err != nil && (member == c || ctx.Err() != nil) {
			return nil, err
		}
		if f.logs = append(f.logs, log); member == c {
			f.pointAt = log.pointAt
		}
		// A subagent that began as a fork holds copies of its owner's calls.
		isLate := func(call filecalls.Call) bool {
			if member == c {
				return call.Seq >= from
			}
			return call.Time >= f.pointAt && call.Seq >= log.Seed.Count
		}
		if err = cmp.Or(err, log.attachSnapshots(view)); err != nil {
			f.unread = append(f.unread, wording.New("rollback-unread", "title", member.Label()).Because(err))
		}
		for _, s := range log.steps {
			if member == c || !s.inherited {
				s.logged, s.Path, s.late = s.Path, f.locate(log, s), isLate(s.Call)
				if s.unlogged {
					s.late = s.Time >= f.pointAt
				}
				steps = append(steps, s)
			}
		}
		for _, ran := range log.Shell {
			if isLate(ran.Call) {
				f.commands = append(f.commands, command{ran, member, ran.Call})
			} else if ran.MayKeepRunning && (ran.Until == 0 || member == c && ran.Until >= from) && (member == c || ran.Seq >= log.Seed.Count) {
				// Only what it did from the point on counts.
				since := *ran
				since.Time = f.pointAt
				f.commands = append(f.commands, command{&since, member, ran.Call})
			}
		}
	}
	slices.SortStableFunc(steps, func(a, b *step) int { return cmp.Compare(a.order, b.order) })
	for i, s := range steps {
		if s.MovedTo != "" && i+1 < len(steps) && steps[i+1].MovedFrom != "" {
			s.arrival = steps[i+1]
		}
		f.add(s)
	}
	return f, nil
}

func (f *family) add(s *step) {
	key := fileKey(s.Path)
	if f.files[key] == nil {
		f.files[key] = &history{path: s.Path}
	}
	s.file = f.files[key]
	s.file.steps = append(s.file.steps, s)
}

// noteRollbacks notes what the conversation's earlier rollbacks left. Without this, only file contents reveal them.
func (f *family) noteRollbacks(entries []*bin.Entry, c *catalog.Conversation) {
	f.rolledBack = map[string]earlierRollback{}
	for _, entry := range entries {
		if entry.Kind != bin.Rollback || entry.ID != c.ID {
			continue
		}
		for _, file := range entry.ProjectFiles {
			key := fileKey(file.Path)
			if h := f.files[key]; h != nil {
				h.rolledBackTo = append(h.rolledBackTo, file.Left)
			}
			if file.Left != "" && entry.DeletedAt > f.rolledBack[key].at {
				f.rolledBack[key] = earlierRollback{entry.DeletedAt, file.Left}
			}
		}
	}
}

// turnOf gives the turn of the top conversation in which a call was made. For a subagent's, only its time tells.
func (f *family) turnOf(by *catalog.Conversation, call filecalls.Call) (turn int) {
	if by == f.logs[0].of && call.ID != "" {
		return call.Turn
	}
	for _, start := range f.logs[0].turns {
		if start.at <= call.Time {
			turn = start.turn
		}
	}
	return turn
}
