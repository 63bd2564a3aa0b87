package logrepair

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
	path string
	// noted has the first breach of each rule and kind of fix.
	noted []rules.Breach
	// reordered says that late results were moved.
	reordered bool
	lost      Losses
	left      *wording.Reason
	unknown   []string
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

func (t *tally) note(breach rules.Breach) {
	switch {
	case breach.Rule == rules.Orphan:
		t.orphans[breach.Seq] = true
	case (breach.Rule == rules.Marker || breach.Rule == rules.Replacement) && breach.Fix.Action == rules.Set:
		t.markers[breach.Seq] = true
	// A header's two retired keys are found without reading the log.
	case breach.Rule == rules.Header && (breach.Path == "sandboxMode" || breach.Path == "approvalPolicy"):
	case !slices.ContainsFunc(t.noted, func(known rules.Breach) bool { return known.Rule == breach.Rule && stepOf(known) == stepOf(breach) }):
		t.noted = append(t.noted, breach)
	}
}

func stepOf(breach rules.Breach) string {
	return cmp.Or(ruleSteps[breach.Rule], steps[breach.Fix.Action])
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
	var faults []Fault
	for _, breach := range t.noted {
		first := t.noted[slices.IndexFunc(t.noted, func(known rules.Breach) bool { return known.Rule == breach.Rule })]
		faults = append(faults, Fault{first.Reason(t.path), wording.New(stepOf(breach))})
	}
	if t.reordered {
		faults = append(faults, NewFault("mend-late-result", "path", t.path))
	}
	if len(t.markers) > 0 {
		faults = append(faults, NewFault("mend-marker", "path", t.path, "count", strconv.Itoa(len(t.markers))))
	}
	if len(t.orphans) > 0 {
		faults = append(faults, NewFault("mend-orphan", "path", t.path, "count", strconv.Itoa(len(t.orphans))))
	}
	return faults
}
