package rules

import (
	"encoding/json"
	"strconv"

	"github.com/tidwall/sjson"

	"dsh-keeper/backend/internal/wording"
)

// Rule names what is checked. It is also the code of its sentence.
type Rule string

// The rules. DSH loads a log that breaks only Inbox, Marker or Orphan, but cannot go on with it.
const (
	Header      Rule = "rule-header"
	Seed        Rule = "rule-seed"
	Syntax      Rule = "rule-syntax"
	Numbering   Rule = "rule-numbering"
	Field       Rule = "rule-field"
	Message     Rule = "rule-message"
	UnknownType Rule = "rule-unknown-type"
	Descriptor  Rule = "rule-descriptor"
	Turn        Rule = "rule-turn"
	Step        Rule = "rule-step"
	Early       Rule = "rule-early"
	Chunks      Rule = "rule-chunks"
	Call        Rule = "rule-call"
	StrayResult Rule = "rule-stray-result"
	Unanswered  Rule = "rule-unanswered"
	Closer      Rule = "rule-closer"
	NestedCall  Rule = "rule-nested-call"
	Sources     Rule = "rule-sources"
	Replacement Rule = "rule-replacement"
	SystemHead  Rule = "rule-system-head"
	ToolChange  Rule = "rule-tool-change"
	Retry       Rule = "rule-retry"
	Title       Rule = "rule-title"
	Command     Rule = "rule-command"
	Compaction  Rule = "rule-compaction"
	Catalog     Rule = "rule-catalog"
	Delivery    Rule = "rule-delivery"
	Offload     Rule = "rule-offload"
	Inbox       Rule = "rule-inbox"
	Marker      Rule = "rule-marker"
	Orphan      Rule = "rule-orphan"
)

// Breach is one reason for DSH to refuse a log.
type Breach struct {
	Rule Rule
	// Seq is the event's number, or -1 for the header.
	Seq int
	// Type is the event's, and Path the field at fault, if it is one field.
	Type, Path string
	// Migration says that only DSH 0.2 refuses it, as it converts a log of an older format.
	Migration bool
	Fix       Fix
}

// Applies says whether a home's DSH refuses it. An upgraded home is one that DSH 0.2 uses.
func (b Breach) Applies(upgraded bool) bool { return upgraded || !b.Migration }

// StopsLoading says that a home's DSH does not open the log. A plugin may teach DSH 0.1 a type of its own.
func (b Breach) StopsLoading(upgraded bool) bool {
	return !b.onlyBlocksContinuing() && (upgraded || !b.Migration && b.Rule != UnknownType)
}

func (b Breach) onlyBlocksContinuing() bool {
	return b.Rule == Inbox || b.Rule == Marker || b.Rule == Orphan
}

// Detail describes the breach alone.
func (b Breach) Detail() *wording.Reason {
	return wording.New(string(b.Rule), "seq", strconv.Itoa(b.Seq), "type", clip(b.Type), "field", clip(b.Path))
}

// Reason describes what the breach means for the log at this path.
func (b Breach) Reason(path string) *wording.Reason {
	switch {
	case b.Migration:
		return wording.New("log-not-migrated", "path", path).Because(b.Detail())
	case b.onlyBlocksContinuing():
		return wording.New("log-stuck", "path", path).Because(b.Detail())
	}
	return wording.New("log-refused", "path", path).Because(b.Detail())
}

// clip bounds text that comes from a log.
func clip(text string) string { return strconv.Quote(text[:min(len(text), 80)]) }

// Action is a kind of fix.
type Action uint8

// The actions.
const (
	// NoFix is for a breach that only making something up, or dropping a message, would end.
	NoFix Action = iota
	// Set puts Value at Path or, with no path, in the whole event's place.
	Set
	// Remove takes out the field at Path.
	Remove
	// Insert puts the event in Value before this one.
	Insert
	// Discard takes the event out of the conversation.
	Discard
	// Delay moves the event into the next step. If none comes, a message gets the turn or step that Value opens.
	Delay
)

// Fix is the smallest change that ends a breach. The result may have another, so it is checked again.
type Fix struct {
	Action Action
	Path   string
	Value  []byte
	// Loses says that the field's old value meant something, and is gone with it.
	Loses bool
}

// Apply gives a line after a Set or a Remove.
func (f Fix) Apply(line []byte) []byte {
	var fixed []byte
	var err error
	switch {
	case f.Action == Remove:
		fixed, err = sjson.DeleteBytes(line, f.Path)
	case f.Path == "":
		fixed = f.Value
	default:
		fixed, err = sjson.SetRawBytes(line, f.Path, f.Value)
	}
	if err != nil {
		return line
	}
	return fixed
}

func (f Fix) losing() Fix {
	f.Loses = true
	return f
}

var (
	noFix   = Fix{}
	discard = Fix{Action: Discard}
	delay   = Fix{Action: Delay}
)

type object = map[string]any

func set(at value, wanted any) Fix {
	raw, _ := json.Marshal(wanted)
	return Fix{Action: Set, Path: at.path(), Value: raw}
}

func remove(at value) Fix { return Fix{Action: Remove, Path: at.path(), Loses: true} }

func insert(line []byte) Fix { return Fix{Action: Insert, Value: line} }

// copied lets set take a value of the line as it is.
func copied(from value) json.RawMessage { return from.raw() }
