// Package transcript reads a log as people read a conversation: by turns, a page at a time. One pass notes where
// each message lies, and a page then decodes only its own frames.
package transcript

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/dsh/filecalls"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/dsh/rules"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/dsh/surface"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// index is what one pass keeps of one log. Its only texts are paths, queued input and the outline's excerpts.
type index struct {
	path  string
	stamp fsx.Stamp
	end   sessionlog.End
	// resumable says that the last pass took nothing from beyond its cursor.
	resumable bool
	last      sessionlog.Place
	damage    *wording.Reason

	fold     *surface.Fold
	speakers event.Speakers
	inbox    event.Inbox
	calls    filecalls.Reader
	moves    moves.History
	// unanswered gives a call's entry by its id.
	unanswered map[string]int
	cwd        string

	entries []mark
	turns   []turn
	changes []change
	// notes are the to-do lists and team tasks.
	notes []mark
}

// place is a line's position in its fold.
type place struct {
	fold *surface.Fold
	seq  int
}

func (p place) visibility() surface.Visibility { return p.fold.Visibility(p.seq) }

// mark is an entry without its text.
type mark struct {
	place
	kind       string
	at, answer sessionlog.Place
	time       int64
	// turn is an index into turns, or -1 before the first.
	turn int
	// id is a prompt's, and outcome a call's.
	id, outcome string
}

type turn struct {
	number          int
	fold            *surface.Fold
	time            int64
	first, last     int
	prompt, outcome string
	later           []LaterPrompt
	ended           bool
}

// change is what one call did to one file, with the two lines that give its diff.
type change struct {
	place
	log             *index
	path, kind, cwd string
	turn            int
	time            int64
	call, answer    sessionlog.Place
	// ordinal is its place among its call's changes.
	ordinal int
}

// update reads what was appended, or everything if the log was rewritten. Damage is no error: it is noted.
func (x *index) update(ctx context.Context, progress func(offset int64)) error {
	stamp := fsx.StampOf(x.path)
	if x.fold != nil && stamp == x.stamp {
		return nil
	}
	if !x.resumable || !x.end.Cursor.Fits(x.path) {
		*x = index{path: x.path, fold: &surface.Fold{}, unanswered: map[string]int{}}
		// Without the record, paths stay as the log has them.
		x.moves, _ = moves.Read(filepath.Dir(x.path))
	}
	end, err := sessionlog.Salvage(ctx, x.path, x.end.Cursor, func(line []byte, at sessionlog.Place) {
		if at.Frame != x.last.Frame {
			progress(at.Frame)
		}
		x.last = at
		x.add(line, at)
	})
	if fsx.IsUnreadable(err) || ctx.Err() != nil {
		*x = index{path: x.path}
		return cmp.Or(ctx.Err(), err)
	}
	x.stamp, x.end, x.resumable = stamp, end, x.last.Frame < end.Cursor.Offset
	x.damage = cmp.Or(x.damage, wording.Of(err))
	return nil
}

func (x *index) problem() *wording.Reason {
	if x.damage == nil && x.fold != nil && x.fold.Flaw != nil {
		return wording.New("viewer-flawed").Because(x.fold.Flaw)
	}
	return x.damage
}

func (x *index) add(line []byte, at sessionlog.Place) {
	if !fsx.IsJSON(line) {
		x.fold.NoteFlaw(rules.Syntax, x.fold.NextSeq())
		return
	}
	found := x.fold.Add(line)
	if found.Repeat {
		// The numbering stepped back. What follows is usually the rest of the conversation, so it gets a fold of its own.
		x.fold = &surface.Fold{ID: x.fold.ID, Format: x.fold.Format}
		x.fold.NoteFlaw(rules.Numbering, found.Seq)
		found = x.fold.Add(line)
	}
	next := mark{place: place{x.fold, found.Seq}, at: at, turn: len(x.turns) - 1}
	switch input := x.speakers.Add(found.Type, line); {
	case event.IsCall(found.Type):
		id := event.CallOf(line).ID
		x.unanswered[id] = x.insert(KindCall, line, next)
		then := x.moves.Cwd(x.entries[x.unanswered[id]].time)
		x.calls.Cwd = func(int64) string { return then }
	case event.IsResult(found.Type):
		if !found.Replaces {
			x.answer(line, at)
		}
		return
	case event.IsInput(found.Type):
		x.addInput(line, next, found, input)
		return
	case found.Role == surface.Reply:
		if !found.Replaces && isWorthReading(event.Message(found.Type, line)) {
			x.insert(KindReply, line, next)
		}
		return
	default:
		x.follow(line, next, found)
	}
	x.calls.Add(line)
}

// follow takes a line that is no message and no call.
func (x *index) follow(line []byte, next mark, found surface.Event) {
	x.inbox.Add(found.Type, line)
	switch found.Type {
	case event.Header:
		x.cwd = gjson.GetBytes(line, "cwd").Str
	case "working-directory/change", "workspace-root/change":
		x.cwd = gjson.GetBytes(line, "data.cwd").Str
	case "todo/write", "team/task":
		x.notes = append(x.notes, next)
	case "turn/start":
		x.startTurn(line, next, found.Turn)
	case "turn/end":
		x.endTurn(line, next.at)
	}
}

func (x *index) startTurn(line []byte, next mark, number int) {
	next.kind, next.turn, next.time = KindTurn, len(x.turns), gjson.GetBytes(line, "time").Int()
	first := len(x.entries)
	x.turns = append(x.turns, turn{number: number, fold: x.fold, time: next.time, first: first, last: first + 1})
	x.entries = append(x.entries, next, mark{place: next.place, kind: KindEnd, at: next.at, turn: next.turn})
	clear(x.unanswered)
}

func (x *index) endTurn(line []byte, at sessionlog.Place) {
	if len(x.turns) > 0 {
		current := &x.turns[len(x.turns)-1]
		current.ended, current.outcome = true, gjson.GetBytes(line, "data.reason.kind").Str
		x.entries[current.last].at = at
	}
}

// insert keeps the turn's end last. Only what is no part of a turn comes after the end of one.
func (x *index) insert(kind string, line []byte, next mark) (index int) {
	next.kind, next.time = kind, gjson.GetBytes(line, "time").Int()
	index = len(x.entries)
	if next.turn >= 0 {
		current := &x.turns[next.turn]
		if !current.ended || current.last == index-1 && (kind == KindReply || kind == KindCall) {
			index = current.last
			current.last++
		}
	}
	x.entries = slices.Insert(x.entries, index, next)
	return index
}

func (x *index) addInput(line []byte, next mark, found surface.Event, input event.Input) {
	switch {
	case input.IsMarker():
	case input.Replaces:
		x.insert(KindCheckpoint, line, next)
	case !input.IsPrompt():
		x.insert(KindContext, line, next)
	default:
		// Only a message that the fold names can be withdrawn.
		next.id = found.ID
		if index := x.insert(KindPrompt, line, next); next.turn >= 0 {
			x.turns[next.turn].addPrompt(index, excerpt(input.Text()))
		}
	}
}

func (t *turn) addPrompt(index int, start string) {
	if t.prompt == "" {
		t.prompt = start
	} else if start != "" {
		t.later = append(t.later, LaterPrompt{First: index, Prompt: start})
	}
}

// isWorthReading is false for a reply that only calls tools.
func isWorthReading(reply gjson.Result) bool {
	return slices.ContainsFunc(reply.Get("content").Array(), func(block gjson.Result) bool {
		return strings.TrimSpace(event.BlockText(block)) != "" || block.Get("attachment").Exists()
	})
}

func (x *index) answer(line []byte, at sessionlog.Place) {
	changes := x.calls.Add(line)
	result := event.ResultOf(line)
	index, known := x.unanswered[result.CallID]
	if !known {
		return
	}
	call := &x.entries[index]
	call.answer, call.outcome = at, "done"
	if result.Failed {
		call.outcome = "failed"
	}
	for ordinal, done := range changes {
		x.changes = append(x.changes, change{
			place: call.place, log: x, path: x.moves.Locate(done.Path, done.Time), kind: done.Kind,
			cwd:  cmp.Or(x.moves.Cwd(done.Time), x.cwd),
			turn: call.turn, time: done.Time, call: call.at, answer: at, ordinal: ordinal,
		})
	}
}
