package index

import (
	"encoding/binary"

	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
)

// Record is all that is known of a log besides its text. Once it is handed out, it never changes.
type Record struct {
	sessionlog.Summary
	// Damaged says that some of the log could not be read.
	Damaged bool

	stamp     fsx.Stamp
	createdAt int64
	cwd       string
	tally

	// The rest lets a later pass go on where this one stopped.
	resumable bool
	turn      int64
	seed      event.Seed
	speakers  event.Speakers
	subagent  bool
	// entered is the last event that changed the folder, and calls are the lines of this step's file calls.
	entered, calls string
}

func (r *Record) isOf(log Log) bool { return r.stamp == log.Stamp && r.hasHeaderOf(log) }

func (r *Record) hasHeaderOf(log Log) bool { return r.createdAt == log.CreatedAt && r.cwd == log.Cwd }

// canResumeIn says that the log was only appended to. One that changed without growing was rewritten.
func (r *Record) canResumeIn(log Log) bool {
	return r.resumable && r.hasHeaderOf(log) && log.Stamp.Size > r.stamp.Size && r.End.Cursor.Fits(log.Path)
}

// code lists the fields once, for writing and for reading.
func (r *Record) code(c *codec) {
	spendings := int64(len(r.spent))
	c.numbers(&r.End.Cursor.Offset, &spendings, &r.stamp.Size, &r.stamp.Modified, &r.createdAt, &r.turn, &r.seed.Count)
	c.numbers(&r.LastPromptAt, &r.ActiveAt, &r.AskedAt)
	c.texts(&r.End.Cursor.Tail, &r.cwd, &r.Title, &r.model, &r.entered, &r.calls, &r.speakers.Expected)
	c.flags(&r.Started, &r.TurnOpen, &r.End.Torn, &r.Damaged, &r.resumable, &r.seed.Open, &r.subagent)
	if c.reading {
		r.spent = make([]Spending, spendings)
	}
	r.streamed.code(c)
	for i := range r.spent {
		r.spent[i].code(c)
	}
}

func (s *Spending) code(c *codec) {
	c.numbers(&s.At, &s.Input, &s.Output, &s.CacheRead, &s.CacheWrite)
	c.texts(&s.Model)
}

// codec writes values to data or, when reading, fills them from data that has passed its checksum.
// Decoding JSON or gob for each log would take longer than all the rest of a usage report.
type codec struct {
	reading bool
	data    []byte
}

func (c *codec) numbers(values ...*int64) {
	for _, value := range values {
		if c.reading {
			number, size := binary.Varint(c.data)
			*value, c.data = number, c.data[size:]
		} else {
			c.data = binary.AppendVarint(c.data, *value)
		}
	}
}

func (c *codec) texts(values ...*string) {
	for _, value := range values {
		length := int64(len(*value))
		c.numbers(&length)
		if c.reading {
			*value, c.data = string(c.data[:length]), c.data[length:]
		} else {
			c.data = append(c.data, *value...)
		}
	}
}

func (c *codec) flags(values ...*bool) {
	var bits int64
	for place, value := range values {
		if *value {
			bits |= 1 << place
		}
	}
	c.numbers(&bits)
	for place, value := range values {
		*value = bits&(1<<place) != 0
	}
}
