// Package surface works out which of a log's messages the model still sees, and builds the events that hide some.
package surface

import (
	"slices"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/dsh/rules"
)

// Fold follows a log of format 0 to 4, line by line. It keeps no text, only a few numbers for each message.
// The zero value is ready for the header.
type Fold struct {
	ID     string
	Format int
	// Flaw is the first thing that it could not follow. Folding goes on past it as well as it can.
	Flaw error

	nextSeq  int
	speakers event.Speakers
	messages []message
	// visible is the surface: indexes into messages, in the order in which the model sees them.
	visible []int
	turns   []turn

	openTurn int
	// spoken is true once the open turn has had a prompt or a reply.
	spoken bool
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

// Add takes the next line, and keeps nothing that points into it.
func (f *Fold) Add(line []byte) Event {
	found := Event{Type: event.Type(line), Seq: -1}
	if found.Type == event.Header {
		f.ID, f.Format = gjson.GetBytes(line, "id").Str, int(gjson.GetBytes(line, "version").Int())
		return found
	}
	seq, count := event.Numbering(found.Type, line)
	found.Seq = int(seq.Int())
	switch {
	case seq.Type != gjson.Number:
		found.Seq = f.nextSeq
		f.NoteFlaw(rules.Numbering, f.nextSeq)
	case found.Seq < f.nextSeq:
		found.Repeat = true
		return found
	case found.Seq > f.nextSeq:
		f.NoteFlaw(rules.Numbering, f.nextSeq)
	}
	f.nextSeq, found.Turn = found.Seq+count, f.openTurn
	switch found.Type {
	case "turn/start":
		found.Turn = int(gjson.GetBytes(line, "data.turn").Int())
		f.turns = append(f.turns, turn{number: found.Turn, startSeq: found.Seq})
		f.openTurn, f.spoken = found.Turn, false
	case "turn/end":
		f.openTurn, f.spoken = 0, false
	default:
		if rules.IsMessage(found.Type, line) {
			f.addMessage(&found, line)
		} else {
			f.speakers.Add(found.Type, line)
		}
	}
	return found
}

func (f *Fold) addMessage(found *Event, line []byte) {
	operation := gjson.GetBytes(line, "surfaceOp")
	found.Replaces = operation.IsObject()
	calls := f.identify(found, line)
	found.MidTurn = found.Role == Prompt && f.spoken
	f.messages = append(f.messages, message{
		seq: found.Seq, turn: found.Turn, role: found.Role, replaces: found.Replaces, midTurn: found.MidTurn,
		id: found.ID, calls: calls, head: found.Type == "system/message" && len(f.visible) == 0,
	})
	if found.Replaces {
		f.replace(operation)
		return
	}
	f.visible = append(f.visible, len(f.messages)-1)
	f.spoken = f.spoken || (f.openTurn != 0 && (found.Role == Prompt || found.Role == Reply))
}

// replace puts the newest message in the place of a span of the surface.
func (f *Fold) replace(operation gjson.Result) {
	newest := len(f.messages) - 1
	startKey, endKey := rules.SpanKeys(f.Format)
	start, end := f.position(operation.Get(startKey)), f.position(operation.Get(endKey))
	if start < 0 || end < start {
		f.NoteFlaw(rules.Replacement, f.messages[newest].seq)
		return
	}
	f.messages[newest].head = f.messages[newest].role == System && f.messages[f.visible[start]].head
	for _, index := range f.visible[start : end+1] {
		f.messages[index].successor = newest
	}
	f.visible = slices.Replace(f.visible, start, end+1, newest)
}

// position finds an event on the surface, or gives -1.
func (f *Fold) position(seq gjson.Result) int {
	if seq.Type != gjson.Number {
		return -1
	}
	wanted := int(seq.Int())
	return slices.IndexFunc(f.visible, func(index int) bool { return f.messages[index].seq == wanted })
}

// NoteFlaw sets Flaw, unless an earlier event has.
func (f *Fold) NoteFlaw(rule rules.Rule, seq int) {
	if f.Flaw == nil {
		f.Flaw = rules.Breach{Rule: rule, Seq: seq}.Detail()
	}
}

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
