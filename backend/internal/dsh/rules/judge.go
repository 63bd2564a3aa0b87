// Package rules says whether DSH would load a log and go on with it. It holds what DSH 0.1 checks in format 0, what
// DSH 0.2 checks in format 4, and what its migrations demand of formats 0 to 3. Each breach names its smallest fix.
package rules

import (
	"slices"

	"dsh-keeper/backend/internal/dsh/event"
)

// Judge follows a log line by line, and keeps no text of its messages. The zero value is ready for the header.
type Judge struct {
	// PastCuts says that no later event will mark more of the log as inherited. Without it, the breaches that only a
	// conversation's own events can have wait for End.
	PastCuts bool

	document
	// event and data are the line in hand, as DSH reads it. kind is nil for an unknown type.
	event, data value
	kind        *eventType
	// cited is its sourceEventSeqs, and citesSoundly says that they are a list of seqs.
	cited        ranges
	citesSoundly bool
	breaches     []Breach
	// migrating is set while shapes are checked that only migration demands.
	migrating bool

	format     int
	hasHeader  bool
	lastTime   int64
	inbox      event.Inbox
	disordered bool
	// traits has one entry for each event so far, so its length is the next seq.
	traits []trait

	origin
	lifecycle
	calls
	surface
	requests
	records
	attempt    attempt
	compaction *compaction
}

// trait is what later events may ask of one that they cite.
type trait uint8

const (
	plainEvent trait = iota
	userInput
	commandEvent
	chunkEvent
)

// NextSeq is the number that the next event takes.
func (j *Judge) NextSeq() int { return len(j.traits) }

// Line is the line last checked as DSH reads it, which the paths of its breaches refer to. It differs for the
// earliest shapes of format 0.
func (j *Judge) Line() []byte { return j.line }

// Check gives the breaches that this line would add. They are valid until the next call.
func (j *Judge) Check(line []byte) []Breach {
	j.breaches, j.kind = j.breaches[:0], nil
	var isObject bool
	if j.event, isObject = j.parse(line); !isObject {
		j.breaches = append(j.breaches, Breach{Rule: Syntax, Seq: j.NextSeq()})
		return j.breaches
	}
	if !j.hasHeader {
		j.checkHeader()
		return j.breaches
	}
	kind := eventTypes[string(j.event.get("type").chars())]
	if j.format == 0 && (kind == nil || !kind.isChunk) && j.modernize() {
		kind = eventTypes[j.event.get("type").text()]
	}
	if j.data = j.event.get("data"); kind != nil && kind.first <= j.format && j.format <= kind.last {
		j.kind = kind
	}
	if seq := j.ownSeq(); seq.count() != j.NextSeq() {
		j.breach(Numbering, seq, noFix)
		return j.breaches
	}
	j.checkEvent()
	return j.breaches
}

func (j *Judge) isPacked() bool { return j.kind != nil && j.kind.isPacked }

func (j *Judge) ownSeq() value {
	if j.isPacked() {
		return j.event.get("seq0")
	}
	return j.event.get("seq")
}

var envelope = exact(fields{
	"type": text, "seq": anything, "time": integer, "data": anything,
	"ignorable?": flag, "surfaceOp?": anything, "sourceEventSeqs?": anything,
})

func (j *Judge) checkEvent() {
	if !j.isPacked() {
		envelope(j, j.event)
	}
	if j.kind == nil {
		j.checkUnknown()
		return
	}
	if j.kind.check != nil && !j.data.isObject() {
		// DSH 0.1 looks into few events, and into some only so far that null alone makes it fail.
		opened := j.data.isNull() && slices.Contains([]string{"turn/start", "step/start", "tool/call"}, j.kind.name)
		j.report(Field, j.data, noFix, !opened && !j.kind.isMessage && j.kind.name != "request/header")
		return
	}
	if j.kind.isMessage {
		j.cited, j.citesSoundly = rangesIn(j.event.get("sourceEventSeqs"))
		j.checkMessage()
	}
	if j.kind.check != nil {
		j.kind.check(j)
	}
	j.checkPlacement()
	if j.format >= systemFormat {
		j.checkBlocks()
	} else if j.kind.payload != nil {
		j.forMigration(j.kind.payload, j.data)
	}
}

// Add takes a line in, and gives its breaches. After a line that is unreadable or out of sequence it reports no
// more, since every number that follows would be in doubt.
func (j *Judge) Add(line []byte) []Breach {
	if j.disordered {
		return nil
	}
	breaches := j.Check(line)
	if j.disordered = len(breaches) > 0 && (breaches[0].Rule == Syntax || breaches[0].Rule == Numbering); !j.disordered {
		j.Accept()
	}
	return breaches
}

// Accept takes in the line last checked, which must be an object with the next number.
func (j *Judge) Accept() {
	if !j.hasHeader {
		j.addHeader()
		return
	}
	if j.isAtSeedLength() {
		j.compaction = nil
	}
	seq, time := j.NextSeq(), j.event.get("time")
	j.traits = append(j.traits, plainEvent)
	if j.isPacked() {
		time = j.event.get("time0")
	}
	if at, ok := time.integer(); ok {
		j.lastTime = max(j.lastTime, at)
	}
	j.queuedTurn = false
	j.place(seq)
	if j.kind != nil && j.kind.follow != nil {
		j.kind.follow(j)
	}
}

// End gives the breaches that show only when there is no more. It changes nothing, so a fix can be added after it.
func (j *Judge) End() []Breach {
	if j.disordered || !j.hasHeader {
		return nil
	}
	breaches := append([]Breach(nil), j.unlessInherited...)
	if j.seed.Open || j.format < streamFormat && j.seed.Count > int64(j.NextSeq()) {
		breaches = append(breaches, Breach{Rule: Seed, Seq: -1, Migration: j.format < streamFormat})
	}
	if open := j.compaction; open != nil && open.crossed {
		breaches = append(breaches, Breach{Rule: Compaction, Seq: open.seq, Migration: j.format < currentFormat, Fix: j.expiry()})
	}
	return append(breaches, j.orphans()...)
}

// breach reports what every DSH refuses, and strictBreach what only DSH 0.2 does.
func (j *Judge) breach(rule Rule, at value, fix Fix)       { j.report(rule, at, fix, j.migrating) }
func (j *Judge) strictBreach(rule Rule, at value, fix Fix) { j.report(rule, at, fix, true) }

func (j *Judge) report(rule Rule, at value, fix Fix, isStrict bool) {
	j.breaches = append(j.breaches, j.newBreach(rule, at, fix, isStrict))
}

// isOverBreachLimit stops the loops over a line's values, because each breach costs a search for its path.
func (j *Judge) isOverBreachLimit() bool { return len(j.breaches) > 100 }

func (j *Judge) newBreach(rule Rule, at value, fix Fix, isStrict bool) Breach {
	breach := Breach{Rule: rule, Seq: j.NextSeq(), Type: j.event.get("type").text(), Path: at.path(), Fix: fix}
	if breach.Migration = isStrict && j.format < currentFormat; !j.hasHeader {
		breach.Seq = -1
	}
	return breach
}

func (j *Judge) forMigration(check shape, at value) {
	was := j.migrating
	j.migrating = true
	check(j, at)
	j.migrating = was
}

// expect reports a field that does not hold the one number that it may.
func (j *Judge) expect(rule Rule, at value, wanted int) {
	if at.count() != wanted {
		j.strictBreach(rule, at, set(at, wanted))
	}
}

// traitOf is plainEvent too for a value that names no earlier event.
func (j *Judge) traitOf(cited value) (found trait, isEarlier bool) {
	if seq := cited.count(); seq >= 0 && seq < j.NextSeq() {
		return j.traits[seq], true
	}
	return plainEvent, false
}

// mark sets the trait of the event just accepted.
func (j *Judge) mark(own trait) { j.traits[len(j.traits)-1] = own }
