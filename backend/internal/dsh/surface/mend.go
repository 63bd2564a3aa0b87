package surface

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// Mend gives a replacing event as DSH needs it at this point of the log, or nil if it is fine as it is.
// It keeps the event's number, and hides what the event was meant to hide.
func (f *Fold) Mend(eventType string, line []byte) (mended []byte) {
	set := func(path string, value any) {
		if mended == nil {
			mended = slices.Clone(line)
		}
		mended, _ = sjson.SetBytes(mended, path, value)
	}
	operation := gjson.GetBytes(line, "surfaceOp")
	if !operation.IsObject() {
		return nil
	}
	message := gjson.GetBytes(line, "data")
	sound := f.marker(fmt.Sprint(markerPrefix, "mended-", f.nextSeq), []int{0}, 0).Data
	switch {
	case eventType == "user/message":
		if !slices.ContainsFunc(message.Get("content").Array(), saysSomething) {
			set("data.content", sound["content"])
		}
		if kind := message.Get("source.kind").Str; f.Format >= flatFormat && (kind == "plugin" || kind == "") {
			set("data.source", sound["source"])
		}
	case f.openStep == 0 && (eventType == "assistant/message" || eventType == "system/message"):
		if id := message.Get("message.id").Str; strings.HasPrefix(id, markerPrefix) {
			sound["id"] = id
		}
		set("type", "user/message")
		set("data", sound)
	default:
		return nil
	}
	cites := citations(gjson.GetBytes(line, "sourceEventSeqs"))
	switch span, exact := f.meantSpan(operation, cites); {
	case exact:
	case len(span) == 0:
		set("surfaceOp", "append")
		mended, _ = sjson.DeleteBytes(mended, "sourceEventSeqs")
	default:
		fitting := f.marker("", span, 0)
		set("surfaceOp", fitting.SurfaceOp)
		set("sourceEventSeqs", fitting.Sources)
	}
	return mended
}

func saysSomething(block gjson.Result) bool {
	return block.Get("type").Str != "text" || strings.TrimSpace(block.Get("text").Str) != ""
}

func citations(sources gjson.Result) func(seq int) bool {
	single, ranges := map[int]bool{}, [][2]int{}
	for _, source := range sources.Array() {
		if source.IsArray() {
			ranges = append(ranges, [2]int{int(source.Get("0").Int()), int(source.Get("1").Int())})
		} else {
			single[int(source.Int())] = true
		}
	}
	return func(seq int) bool {
		return single[seq] || slices.ContainsFunc(ranges, func(r [2]int) bool { return r[0] <= seq && seq <= r[1] })
	}
}

// meantSpan finds the span by its ends in either spelling, or else by the messages that the event cites.
func (f *Fold) meantSpan(operation gjson.Result, cites func(int) bool) (span []int, exact bool) {
	surface := f.Surface()
	startKey, endKey := spanKeys(f.Format)
	start, end := f.position(operation.Get(startKey)), f.position(operation.Get(endKey))
	exact = start >= 0 && end >= start && len(operation.Map()) == 3
	if !exact {
		raw := []byte(operation.Raw)
		start, end = f.position(either(raw, "start", "startSeq")), f.position(either(raw, "end", "endSeq"))
	}
	if start < 0 || end < start {
		cited := slices.DeleteFunc(slices.Clone(surface), func(seq int) bool { return !cites(seq) })
		if len(cited) == 0 {
			return nil, false
		}
		start, end = slices.Index(surface, cited[0]), slices.Index(surface, cited[len(cited)-1])
	}
	if f.messages[f.visible[start]].head {
		start, exact = start+1, false
	}
	span = surface[start : end+1]
	return span, exact && !slices.ContainsFunc(span, func(seq int) bool { return !cites(seq) })
}

// Orphans gives the tool results that the model sees although no call waits. Providers refuse such a request.
func (f *Fold) Orphans() (seqs []int) {
	waiting := 0
	for _, index := range f.visible {
		switch m := f.messages[index]; {
		case m.role == Reply:
			waiting = len(m.calls)
		case m.role == Result && waiting == 0:
			seqs = append(seqs, m.seq)
		case m.role == Result:
			waiting--
		}
	}
	return seqs
}

// HideOrphans gives a marker for each orphan, and folds them in. The results stay in the log.
func (f *Fold) HideOrphans() (lines []byte) {
	if len(f.Orphans()) == 0 {
		return nil
	}
	// Closing can add an orphan, where a result named the wrong call.
	lines = f.CloseTurn()
	for _, seq := range f.Orphans() {
		lines = append(lines, f.write(f.marker(fmt.Sprint(markerPrefix, "orphan-", seq), []int{seq}, 0))...)
	}
	return lines
}

// LacksResult says whether the model sees a call of a closed turn with no result.
func (f *Fold) LacksResult() bool {
	_, unanswered := f.unpaired()
	return len(unanswered) > len(f.unanswered)
}
