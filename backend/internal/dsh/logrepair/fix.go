package logrepair

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/dsh/rules"
	"dsh-keeper/backend/internal/wording"
)

// maxFixes bounds the work on one event.
const maxFixes = 500

// emit fixes a row until the rules take it.
func (w *writer) emit(next pending) error {
	for fixes := 0; ; fixes++ {
		next.line = w.numbered(next)
		breaches := w.judge.Check(next.line)
		if len(breaches) > 0 && breaches[0].Rule == rules.Syntax {
			return breaches[0].Reason(w.Path)
		}
		breach, found := w.choose(breaches)
		if found && fixes == maxFixes {
			w.leave(breach)
		}
		if !found || fixes == maxFixes {
			return w.accept(next)
		}
		if breach.Fix.Action == rules.Delay && w.atEnd {
			breach.Fix.Action = rules.Discard
			if breach.Fix.Value != nil {
				breach.Fix.Action = rules.Insert
			}
		}
		if breach.Rule == rules.Unanswered && w.gapped {
			return wording.New("mend-no-result", "path", w.Path)
		}
		// Turn and step breaches caused by two writers are already reported as that fault.
		if !w.moved || breach.Rule != rules.Turn && breach.Rule != rules.Step {
			w.note(breach)
		}
		w.count(breach)
		switch breach.Fix.Action {
		case rules.Insert:
			if err := w.insert(breach.Fix.Value); err != nil {
				return err
			}
		case rules.Discard:
			return w.discard(next)
		case rules.Delay:
			w.delay(next)
			return nil
		default:
			next.line = breach.Fix.Apply(bytes.Clone(w.judge.Line()))
			next.kind = event.Type(next.line)
		}
	}
}

func (w *writer) numbered(next pending) []byte {
	seq, _ := event.Numbering(next.kind, next.line)
	if next.kind == event.Header || seq.Num == float64(w.judge.NextSeq()) {
		return next.line
	}
	key := "seq"
	if event.IsPacked(next.kind) {
		key = "seq0"
	}
	line, _ := sjson.SetBytes(next.line, key, w.judge.NextSeq())
	return line
}

// choose gives the breach to fix next. An event that must go is not worth correcting first.
func (w *writer) choose(breaches []rules.Breach) (chosen rules.Breach, found bool) {
	breaches = slices.DeleteFunc(breaches, func(breach rules.Breach) bool { return !w.shouldFix(breach) })
	for _, breach := range breaches {
		if action := breach.Fix.Action; action == rules.Discard || !found && action != rules.NoFix {
			chosen, found = breach, true
		}
	}
	if at := slices.IndexFunc(breaches, func(breach rules.Breach) bool { return breach.Applies(w.upgraded) }); !found && at >= 0 {
		w.leave(breaches[at])
	}
	return chosen, found
}

// shouldFix says whether this repair handles a breach. Without DSH 0.2 it changes nothing that DSH 0.1 reads well,
// but a log whose order it touches is put in an order that both take.
func (w *writer) shouldFix(breach rules.Breach) bool {
	if breach.Rule == rules.UnknownType && !w.upgraded && w.Format < 4 && !breach.Migration {
		w.noteUnknown(breach.Type)
		return w.tolerate
	}
	isShape := slices.Contains([]rules.Rule{rules.Header, rules.Field, rules.Message, rules.Descriptor, rules.UnknownType, rules.Early}, breach.Rule)
	return breach.Applies(w.upgraded) || w.thorough && !isShape
}

// discard keeps the event inside a record that DSH skips, where the format has such records.
func (w *writer) discard(next pending) (err error) {
	if w.Format >= 3 {
		err = w.insert(fmt.Appendf(nil, `{"type":"plugin:keeper/set-aside","seq":%d,"time":%d,"data":%s,"ignorable":true}`,
			w.judge.NextSeq(), event.Time(next.kind, next.line), next.line))
	}
	w.numbers[next.at], w.shifted = gone, true
	// What cited a shortened result now cites the whole one.
	if start, _ := rules.SpanKeys(w.Format); next.kind == "tool/result" {
		if replaced := gjson.GetBytes(next.line, "surfaceOp."+start); replaced.Int() > 0 {
			w.numbers[next.at] = int(replaced.Int())
		}
	}
	return err
}
