package mend

import (
	"cmp"
	"slices"
	"strconv"

	"dsh-keeper/backend/internal/dsh/rules"
	"dsh-keeper/backend/internal/wording"
)

const maxUnknownTypes = 20

// tally is what a writer did. A repair's steps and its losses both come from here, and so agree.
type tally struct {
	path    string
	faults  []Fault
	lost    Losses
	left    *wording.Reason
	unknown []string
	// markers and orphans have the numbers of such events.
	markers, orphans map[int]bool
}

// steps gives the sentence for each kind of fix, and for the rules whose fix needs saying.
var (
	steps = map[rules.Action]string{
		rules.Set: "mend-set", rules.Remove: "mend-remove", rules.Insert: "mend-insert", rules.Discard: "mend-discard", rules.Delay: "mend-delay",
	}
	ruleSteps = map[rules.Rule]string{rules.Descriptor: "mend-descriptor", rules.Closer: "mend-closer", rules.Unanswered: "mend-unanswered"}
)

// note keeps the first breach of each rule and kind of fix.
func (t *tally) note(breach rules.Breach) {
	switch {
	case breach.Rule == rules.Orphan:
		t.orphans = withKey(t.orphans, breach.Seq)
	case (breach.Rule == rules.Marker || breach.Rule == rules.Replacement) && breach.Fix.Action == rules.Set:
		t.markers = withKey(t.markers, breach.Seq)
	// A header's two retired keys are found without reading the log.
	case breach.Rule == rules.Header && (breach.Path == "sandboxMode" || breach.Path == "approvalPolicy"):
	default:
		fault := Fault{breach.Reason(t.path), wording.New(cmp.Or(ruleSteps[breach.Rule], steps[breach.Fix.Action]))}
		for _, known := range t.faults {
			if known.Why.Cause.Code != string(breach.Rule) {
				continue
			}
			if known.Repair.Code == fault.Repair.Code {
				return
			}
			fault.Why = known.Why
		}
		t.faults = append(t.faults, fault)
	}
}

func withKey(set map[int]bool, key int) map[int]bool {
	if set == nil {
		set = map[int]bool{}
	}
	set[key] = true
	return set
}

func (t *tally) count(breach rules.Breach) {
	switch {
	case breach.Fix.Action == rules.Discard && (breach.Type == "turn/end" || breach.Type == "step/end"):
		t.lost.Dropped++
	case breach.Fix.Action == rules.Discard:
		if t.lost.Refused++; breach.Type == "tool/result" {
			t.lost.Results++
		}
	case breach.Fix.Loses:
		t.lost.Fields++
	}
}

func (t *tally) leave(breach rules.Breach) { t.left = cmp.Or(t.left, breach.Reason(t.path)) }

func (t *tally) noteUnknown(kind string) {
	if kind = strconv.Quote(kind[:min(len(kind), 80)]); len(t.unknown) < maxUnknownTypes && !slices.Contains(t.unknown, kind) {
		t.unknown = append(t.unknown, kind)
	}
}

func (t *tally) allFaults() []Fault {
	faults := t.faults
	if len(t.markers) > 0 {
		faults = append(faults, NewFault("mend-marker", "path", t.path, "count", strconv.Itoa(len(t.markers))))
	}
	if len(t.orphans) > 0 {
		faults = append(faults, NewFault("mend-orphan", "path", t.path, "count", strconv.Itoa(len(t.orphans))))
	}
	return faults
}
