// Package surface works out which of a log's messages the model still sees, and builds the events that hide some.
package surface

import (
	"context"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/dsh/sessionlog"
)

// Fold follows a log of format 0 to 4, line by line. It keeps no text, only a few numbers for each message.
// The zero value is ready for the header.
type Fold struct {
	ID     string
	Format int
	// Flaw is the first thing that DSH would not load. Folding goes on past it as well as it can.
	Flaw error

	nextSeq  int
	lastTime int64
	messages []message
	// visible is the surface: indexes into messages, in the order in which the model sees them.
	visible []int
	turns   []turn

	openTurn, openStep int
	// spoken is true once the open turn has had a prompt or a reply.
	spoken     bool
	unanswered []call
	compacting bool
}

type message struct {
	seq, turn int
	role      Role
	replaces  bool
	midTurn   bool
	// head marks the system prompt, which nothing may hide.
	head  bool
	id    string
	calls []string
	// successor is the index of the message that replaced this one, or 0.
	successor int
}

type turn struct {
	number, startSeq int
}

type call struct {
	id   string
	step int
	// seq is that of the tool/call event, or -1 while the call has not started.
	seq int
}

// Read folds a whole log.
func Read(ctx context.Context, path string) (*Fold, sessionlog.End, error) {
	fold := &Fold{}
	end, err := sessionlog.Scan(ctx, path, sessionlog.Cursor{}, func(line []byte) error {
		fold.addOnce(line)
		return nil
	})
	return fold, end, err
}

func (f *Fold) addOnce(line []byte) {
	if !gjson.ValidBytes(line) {
		f.flaw("event %d is not JSON", f.nextSeq)
	} else if event := f.Add(line); event.Repeat {
		f.flaw("event %d occurs twice", event.Seq)
	}
}

// Add takes the next line, and keeps nothing that points into it.
func (f *Fold) Add(line []byte) Event {
	event := Event{Type: gjson.GetBytes(line, "type").Str, Seq: -1}
	if event.Type == "session" {
		f.ID, f.Format = gjson.GetBytes(line, "id").Str, number(line, "version")
		return event
	}
	seq, count := Numbering(event.Type, line)
	event.Seq = int(seq.Int())
	switch {
	case seq.Type != gjson.Number:
		event.Seq = f.nextSeq
		f.flaw("event %d has no number", f.nextSeq)
	case event.Seq < f.nextSeq:
		event.Repeat = true
		return event
	case event.Seq > f.nextSeq:
		f.flaw("event %d is missing", f.nextSeq)
	}
	f.nextSeq = event.Seq + count
	f.lastTime = max(f.lastTime, timeOf(event.Type, line))
	event.Turn = f.openTurn
	f.follow(&event, line)
	return event
}

func (f *Fold) follow(event *Event, line []byte) {
	switch event.Type {
	case "turn/start":
		event.Turn = number(line, "data.turn")
		f.turns = append(f.turns, turn{number: event.Turn, startSeq: event.Seq})
		f.openTurn, f.openStep, f.spoken, f.unanswered = event.Turn, 0, false, nil
	case "turn/end":
		f.openTurn, f.openStep, f.spoken, f.unanswered = 0, 0, false, nil
	case "step/start":
		f.openStep = number(line, "data.step")
	case "step/end":
		f.openStep, f.unanswered = 0, nil
	case "tool/call":
		id := gjson.GetBytes(line, "data.callId").Str
		if at := slices.IndexFunc(f.unanswered, func(c call) bool { return c.id == id }); at >= 0 {
			f.unanswered[at].seq = event.Seq
		}
	case "compaction/start", "compact/start":
		f.compacting = true
	case "compaction/end", "compact/end", "session/end-seed":
		f.compacting = false
	case "user/message", "steering/message", "assistant/message", "tool/result", "system/message", "developer/message":
		f.addMessage(event, line)
	}
}

func (f *Fold) addMessage(event *Event, line []byte) {
	operation := gjson.GetBytes(line, "surfaceOp")
	event.Replaces = operation.IsObject()
	f.identify(event, line)
	event.MidTurn = event.Role == Prompt && f.spoken
	added := message{
		seq: event.Seq, turn: event.Turn, role: event.Role, replaces: event.Replaces, midTurn: event.MidTurn,
		id: event.ID, calls: callsIn(event.Role, line), head: event.Type == "system/message" && len(f.visible) == 0,
	}
	f.messages = append(f.messages, added)
	if event.Replaces {
		f.replace(operation)
		return
	}
	f.visible = append(f.visible, len(f.messages)-1)
	f.spoken = f.spoken || (f.openTurn != 0 && (added.role == Prompt || added.role == Reply))
	for _, id := range added.calls {
		f.unanswered = slices.DeleteFunc(f.unanswered, func(c call) bool { return c.id == id })
		if added.role == Reply {
			f.unanswered = append(f.unanswered, call{id: id, step: number(line, "data.step"), seq: -1})
		}
	}
}

// replace puts the newest message in the place of a span of the surface.
func (f *Fold) replace(operation gjson.Result) {
	newest := len(f.messages) - 1
	startKey, endKey := spanKeys(f.Format)
	start, end := f.position(operation.Get(startKey)), f.position(operation.Get(endKey))
	if start < 0 || end < start {
		f.flaw("event %d replaces messages that the model does not see", f.messages[newest].seq)
		return
	}
	f.messages[newest].head = f.messages[newest].role == System && f.messages[f.visible[start]].head
	for _, index := range f.visible[start : end+1] {
		f.messages[index].successor = newest
	}
	f.visible = slices.Replace(f.visible, start, end+1, newest)
}

func spanKeys(format int) (start, end string) {
	if format < 3 {
		return "start", "end"
	}
	return "startSeq", "endSeq"
}

// position finds an event on the surface, or gives -1.
func (f *Fold) position(seq gjson.Result) int {
	if seq.Type != gjson.Number {
		return -1
	}
	wanted := int(seq.Int())
	return slices.IndexFunc(f.visible, func(index int) bool { return f.messages[index].seq == wanted })
}

func (f *Fold) flaw(format string, values ...any) {
	if f.Flaw == nil {
		f.Flaw = fmt.Errorf(format, values...)
	}
}

// OpenTurn is the turn that has not ended, or 0. On disk, a crash looks the same as a running turn.
func (f *Fold) OpenTurn() int { return f.openTurn }

// NextSeq is the number that the next event takes.
func (f *Fold) NextSeq() int { return f.nextSeq }

// Surface lists the events that the model sees, in its order.
func (f *Fold) Surface() []int { return f.seqs(f.visible) }

func (f *Fold) seqs(indexes []int) []int {
	seqs := make([]int, len(indexes))
	for at, index := range indexes {
		seqs[at] = f.messages[index].seq
	}
	return seqs
}
