package rules

import (
	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/lazy"
)

// origin is the log's id, and what it inherited.
type origin struct {
	id       string
	isSeeded bool
	seed     event.Seed
	// unlessInherited has the breaches that a later cut would make the parent's.
	unlessInherited []Breach
}

// A home that was copied from another system is no damage, so either system's absolute paths pass.
var pathRoot = lazy.Regexp(`^([A-Za-z]:)?[\\/]`)

var (
	absolutePath = where(func(v value) bool { return pathRoot().MatchString(v.text()) })
	headerFields = fields{
		"type": oneOf("session"), "version": count, "id": name, "createdAt": count, "delegationDepth": depth,
		"cwd?": anything, "parentSession?": text, "origin?": oneOf("subagent side"), "agentPreset?": text,
	}
	earlyHeader = headerFields.with(fields{"seedLength?": count})
	laterHeader = headerFields.with(fields{"isSeeded": seededFlag})
	// headers has what a format's own DSH demands, and then what DSH 0.2 does.
	headers = map[bool][2]shape{false: {loose(earlyHeader), exact(earlyHeader)}, true: {loose(laterHeader), exact(laterHeader)}}
)

func depth(j *Judge, v value) {
	switch {
	case v.count() >= 0:
	case j.event.get("origin").is("subagent"):
		j.breach(Field, v, set(v, 1))
	default:
		j.breach(Field, v, set(v, 0))
	}
}

func seededFlag(j *Judge, v value) {
	if !v.isBool() {
		j.breach(Field, v, set(v, false))
	}
}

func (j *Judge) checkHeader() {
	j.format = max(j.event.get("version").count(), 0)
	for _, key := range [...]string{"sandboxMode", "approvalPolicy"} {
		if retired := j.event.get(key); retired.exists() {
			j.breach(Header, retired, remove(retired))
		}
	}
	// Without its folder it would be another conversation, so a bad cwd has no fix.
	if cwd := j.event.get("cwd"); cwd.exists() {
		absolutePath(j, cwd)
	}
	shapes := headers[j.format >= streamFormat]
	if shapes[0](j, j.event); len(j.breaches) == 0 {
		j.forMigration(shapes[1], j.event)
	}
	for at := range j.breaches {
		j.breaches[at].Rule = Header
	}
}

func (j *Judge) addHeader() {
	j.hasHeader, j.id = true, j.event.get("id").text()
	j.seed.Add(event.Header, j.line)
	j.inbox.Add(event.Header, j.line)
	if j.format < streamFormat {
		j.seed.Open = false
	}
	j.isSeeded = j.seed.Open
}

// isAtSeedLength says that migration will put the cut of a format 0 or 1 fork before the event in hand.
func (j *Judge) isAtSeedLength() bool {
	return j.format < streamFormat && j.seed.Count > 0 && j.seed.Count == int64(j.NextSeq())
}

func (j *Judge) isCut() bool { return j.format >= streamFormat && event.IsCut(j.kind.name, j.line) }

func (j *Judge) checkEndSeed() {
	if j.isCut() && !j.isSeeded {
		j.breach(Seed, j.data.get("inherited"), noFix)
	}
}

func (j *Judge) endSeed() {
	if j.compaction = nil; j.isCut() {
		j.seed.Add(j.kind.name, j.line)
		j.unlessInherited, j.children = nil, nil
	}
}

// ifOwn reports what is a breach only in an event that the conversation did not inherit.
func (j *Judge) ifOwn(rule Rule, at value, fix Fix) {
	switch {
	case j.format < streamFormat && int64(j.NextSeq()) < j.seed.Count:
	case !j.isSeeded || j.PastCuts:
		j.strictBreach(rule, at, fix)
	case len(j.unlessInherited) == 0:
		j.unlessInherited = append(j.unlessInherited, j.newBreach(rule, at, noFix, true))
	}
}

// checkDelivery is about a note of how much of the log DSH has uploaded. One for another format is only history.
func (j *Judge) checkDelivery() {
	version, through, id := j.data.get("sessionFormatVersion"), j.data.get("throughSeq"), j.data.get("sessionId")
	format := 0
	if version.exists() {
		format = version.count()
	}
	_, isEarlier := j.traitOf(through)
	switch {
	case format < 0, format == j.format+1 && j.format >= streamFormat && j.format < currentFormat:
		j.strictBreach(Delivery, version, discard)
	case format != j.format:
	case !isEarlier || !id.isName():
		j.strictBreach(Delivery, through, discard)
	case !id.is(j.id):
		j.ifOwn(Delivery, id, discard)
	}
}
