package event

import (
	"slices"

	"github.com/tidwall/gjson"
)

// The inbox's two queues.
const (
	// NextTurn holds the messages that each get a turn of their own.
	NextTurn = "next-turn"
	// NextStep holds those that the next step takes together.
	NextStep = "next-step"
)

// Queued is a message that waits in the inbox. DSH sends it when the conversation next runs.
type Queued struct {
	ID, Target string
	// Index is its place in its Target, where a splice that takes it back starts.
	Index   int
	Speaker Speaker
	Text    string
	// Seq and Time are those of the event that queued it.
	Seq, Time int64
}

// IsPrompt says that the message asks for work, whoever sent it.
func (q Queued) IsPrompt() bool { return Input{Speaker: q.Speaker}.IsPrompt() }

// Inbox replays a log's splices. The zero value is ready for the header.
type Inbox struct {
	// Broken is true after a splice that does not fit its queue, or that queues an id twice. DSH resumes no such log.
	Broken bool

	queues map[string][]Queued
	ids    map[string]bool
	// nextSeq passes over a torn frame's lines when they come again, and over what a fork of format 0 or 1 inherited.
	// Later forks inherit the inbox too.
	nextSeq int64
}

// Add takes the next line.
func (b *Inbox) Add(eventType string, line []byte) {
	if eventType == Header {
		*b = Inbox{nextSeq: get(line, "seedLength").Int()}
	}
	if eventType != spliced {
		return
	}
	if seq := get(line, "seq"); seq.Exists() {
		if seq.Int() < b.nextSeq {
			return
		}
		b.nextSeq = seq.Int() + 1
	}
	b.splice(get(line, "data"), Inserted(eventType, line), Time(eventType, line))
}

func (b *Inbox) splice(data gjson.Result, inputs []Input, at int64) {
	target, start, removed := text(data.Get("target")), data.Get("start").Int(), data.Get("removedCount").Int()
	queue := b.queues[target]
	length := int64(len(queue))
	if target != NextTurn && target != NextStep || start < 0 || start > length || removed < 0 || removed > length-start {
		b.Broken = true
		return
	}
	if b.queues == nil {
		b.queues, b.ids = map[string][]Queued{}, map[string]bool{}
	}
	for _, leaving := range queue[start : start+removed] {
		delete(b.ids, leaving.ID)
	}
	var inserted []Queued
	for _, input := range inputs {
		b.Broken = b.Broken || b.ids[input.ID]
		b.ids[input.ID] = true
		inserted = append(inserted, Queued{
			ID: input.ID, Target: target, Speaker: input.Speaker, Text: input.Text(), Seq: b.nextSeq - 1, Time: at,
		})
	}
	b.queues[target] = slices.Replace(queue, int(start), int(start+removed), inserted...)
}

// Queue gives one of the two queues, for reading only. Its messages have no Index.
func (b *Inbox) Queue(target string) []Queued { return b.queues[target] }

// Has says that a message with this id waits.
func (b *Inbox) Has(id string) bool { return b.ids[id] }

// Waiting lists the messages in the order in which DSH would take them.
func (b *Inbox) Waiting() []Queued {
	var waiting []Queued
	for _, target := range [...]string{NextStep, NextTurn} {
		for index, queued := range b.queues[target] {
			queued.Index = index
			waiting = append(waiting, queued)
		}
	}
	return waiting
}
