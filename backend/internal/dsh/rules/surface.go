package rules

import (
	"fmt"
	"slices"
	"strings"

	"dsh-keeper/backend/internal/dsh/event"
)

// surface is the messages that the model sees, in its order.
type surface struct{ visible []shown }

type shown struct {
	seq  int
	kind string
	// calls counts a reply's tool calls, and images those of an input or a result.
	calls, images int
	// rest covers all of a result but its content.
	rest uint64
}

// SpanKeys names the two ends of a replacement in a format.
func SpanKeys(format int) (start, end string) {
	if format < systemFormat {
		return "start", "end"
	}
	return "startSeq", "endSeq"
}

func (j *Judge) seqsOf(span stretch) []int {
	seqs := make([]int, 0, span.last-span.first+1)
	for _, each := range j.visible[span.first : span.last+1] {
		seqs = append(seqs, each.seq)
	}
	return seqs
}

func (j *Judge) replaces() bool { return j.event.get("surfaceOp").isObject() }

// hasHead says that the surface starts with the system prompt, which only another may replace.
func (j *Judge) hasHead() bool { return len(j.visible) > 0 && j.visible[0].kind == "system/message" }

func (j *Judge) position(seq value) int {
	wanted := seq.count()
	for at, node := range slices.Backward(j.visible) {
		if node.seq == wanted {
			return at
		}
	}
	return -1
}

var noSpan = stretch{-1, -1}

func (j *Judge) between(start, end value) stretch {
	if span := (stretch{j.position(start), j.position(end)}); span.first >= 0 && span.last >= span.first {
		return span
	}
	return noSpan
}

// span is the positions that the event in hand replaces.
func (j *Judge) span() stretch {
	start, end := SpanKeys(j.format)
	operation := j.event.get("surfaceOp")
	return j.between(operation.get(start), operation.get(end))
}

// covering gives the positions from the first to the last of these messages that the model sees.
func (j *Judge) covering(cited ranges) stretch {
	span := noSpan
	for at, each := range j.visible {
		if cited.has(each.seq) {
			if span.last = at; span.first < 0 {
				span.first = at
			}
		}
	}
	return span
}

func (j *Judge) withoutHead(span stretch) stretch {
	if span.first == 0 && j.hasHead() {
		if span.first++; span.last == 0 {
			return noSpan
		}
	}
	return span
}

// checkPlacement is about an event's surfaceOp and sourceEventSeqs.
func (j *Judge) checkPlacement() {
	operation, sources := j.event.get("surfaceOp"), j.event.get("sourceEventSeqs")
	if !j.kind.isMessage {
		for _, extra := range [...]value{operation, sources} {
			if extra.exists() {
				j.breach(Field, extra, remove(extra))
			}
		}
		return
	}
	cited, isSound := j.cited, j.citesSoundly
	earlier := cited.below(j.NextSeq())
	switch isReply := j.kind.name == "assistant/message"; {
	case !sources.exists():
	case isReply && j.format >= streamFormat, len(earlier) == 0 && (!isReply || !isSound || len(cited) > 0):
		j.breach(Sources, sources, remove(sources))
	case !isSound || earlier.size() != cited.size():
		j.breach(Sources, sources, set(sources, earlier.list()))
	case !isReply && j.format < streamFormat:
		// Migration folds chunks into their reply, after which nothing can cite them.
		if kept := slices.DeleteFunc(earlier.list(), func(seq int) bool { return j.traits[seq] == chunkEvent }); len(kept) != cited.size() {
			j.strictBreach(Sources, sources, set(sources, kept))
		}
	}
	if operation.isObject() {
		j.checkReplacement(operation, earlier)
	} else if !operation.is("append") {
		j.breach(Message, operation, set(operation, "append"))
	}
}

func (j *Judge) checkReplacement(operation value, cited ranges) {
	span := j.span()
	meant := span
	if meant == noSpan {
		meant = j.between(either(operation, "start", "startSeq"), either(operation, "end", "endSeq"))
	}
	if meant == noSpan {
		meant = j.covering(cited)
	}
	if j.kind.name != "system/message" || meant.last > 0 {
		meant = j.withoutHead(meant)
	}
	if j.kind.name == "tool/result" && (meant == noSpan || meant.first != meant.last || j.visible[meant.first].rest != j.restOfResult()) {
		j.breach(Replacement, operation, discard)
		return
	}
	switch sources := j.event.get("sourceEventSeqs"); {
	case meant == noSpan && strings.HasPrefix(j.message().get("id").text(), event.MarkerPrefix):
		j.breach(Replacement, operation, discard)
	case meant == noSpan:
		j.breach(Replacement, operation, set(operation, "append"))
	case meant != span || operation.length() != 3 || !operation.get("op").is("replace"):
		j.breach(Replacement, operation, set(operation, j.replacing(j.seqsOf(meant))))
	case slices.ContainsFunc(j.visible[span.first:span.last+1], func(each shown) bool { return !cited.has(each.seq) }):
		for _, seq := range j.seqsOf(span) {
			cited = append(cited, stretch{seq, seq})
		}
		j.breach(Replacement, sources, set(sources, cited.below(j.NextSeq()).list()))
	}
}

func either(v value, key, otherKey string) value {
	if found := v.get(key); found.exists() {
		return found
	}
	return v.get(otherKey)
}

// restOfResult is never 0, which other messages have.
func (j *Judge) restOfResult() uint64 { return j.data.hash(j.answer().get("content")) | 1 }

func (j *Judge) place(seq int) {
	added := shown{seq: seq}
	if j.kind != nil {
		added.kind = j.kind.name
	}
	if j.kind != nil && !j.kind.isMessage || j.kind == nil && !IsMessage("", j.line) {
		return
	}
	switch added.kind {
	case "assistant/message":
		added.calls = countBlocks(j.message().get("content"), "tool-call")
	case "user/message":
		added.images = countBlocks(j.data.get("content"), "image")
	case "tool/result":
		added.images, added.rest = countBlocks(j.answer().get("content"), "image"), j.restOfResult()
	}
	if !j.replaces() {
		j.visible = append(j.visible, added)
	} else if span := j.span(); span != noSpan {
		j.visible = slices.Replace(j.visible, span.first, span.last+1, added)
	}
}

func countBlocks(content value, kind string) (count int) {
	for block := range content.members {
		if block.get("type").is(kind) {
			count++
		}
	}
	return count
}

// orphans reports the tool results that the model sees although no call waits. Providers refuse such a request.
func (j *Judge) orphans() (breaches []Breach) {
	waiting := 0
	for _, each := range j.visible {
		switch {
		case each.kind == "assistant/message":
			waiting = each.calls
		case each.kind == "tool/result" && waiting > 0:
			waiting--
		case each.kind == "tool/result":
			// DSH's own closers would follow the marker, and might be orphans in turn.
			next := j.NextCloser()
			if next == nil {
				next = j.Marker(fmt.Sprint(event.MarkerPrefix, "orphan-", each.seq), []int{each.seq}, 0)
			}
			breaches = append(breaches, Breach{Rule: Orphan, Seq: each.seq, Type: each.kind, Fix: insert(next)})
		}
	}
	return breaches
}

func (j *Judge) checkOffload() {
	targets := j.data.get("targets")
	if !targets.isArray() || targets.length() == 0 || j.data.length() != 1 {
		j.strictBreach(Offload, targets, discard)
		return
	}
	seen := map[int]bool{}
	for target := range targets.members {
		at, indexes, previous := j.position(target.get("seq")), target.get("imageIndexes"), -1
		isSound := at >= 0 && !seen[at] && target.length() == 2 && indexes.first().exists()
		for index := range indexes.members {
			isSound = isSound && index.count() > previous && index.count() < j.visible[at].images
			previous = index.count()
		}
		if seen[at] = true; !isSound {
			j.strictBreach(Offload, target, remove(target))
			return
		}
	}
}
