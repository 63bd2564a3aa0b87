package logrepair

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"dsh-keeper/backend/internal/dsh/rules"
	"dsh-keeper/backend/internal/dsh/sessionlog"
)

// What a row has in place of a new number.
const (
	gone = -1
	held = -2
)

// references gives the fields in which an event names others by their numbers. A fork closer's id, which ends in its
// own number, is put right by its rule.
func (w *writer) references(kind string, line []byte) (single, lists []string) {
	single = []string{"surfaceOp.start", "surfaceOp.end", "surfaceOp.startSeq", "surfaceOp.endSeq"}
	lists = []string{"sourceEventSeqs"}
	switch kind {
	case "command/done":
		single = append(single, "data.sourceEventSeq")
	case "developer/message":
		single = append(single, "data.headerSeq")
	case "session/title", "session/title-llm-request":
		lists = append(lists, "data.messageSeqs")
	case "compaction/summary", "compaction/prune", "compact/summary", "compact/prune":
		single, lists = append(single, "data.shadowedRange.start", "data.shadowedRange.end"), append(lists, "data.shadowedSeqs")
	case "image/offload":
		for at := range gjson.GetBytes(line, "data.targets.#").Int() {
			single = append(single, fmt.Sprintf("data.targets.%d.seq", at))
		}
	case "session-log-deepseek/delivery-accepted":
		if gjson.GetBytes(line, "data.sessionFormatVersion").Int() == int64(w.Format) {
			single = append(single, "data.throughSeq")
		}
	default:
		if !rules.IsKnown(kind) && w.Format >= sessionlog.NewestFormat && !gjson.GetBytes(line, "ignorable").Bool() {
			single = append(single, seqsByName(gjson.GetBytes(line, "data"), "data", gjson.GetBytes(line, "seq").Num, false)...)
		}
	}
	return single, lists
}

// seqsByName finds the earlier events that one of a later DSH cites. DSH ends the names of such fields in Seq or Seqs.
func seqsByName(value gjson.Result, path string, own float64, isNamed bool) (paths []string) {
	if isNamed && value.Type == gjson.Number && value.Num >= 0 && value.Num < own {
		return []string{path}
	}
	if value.Type != gjson.JSON {
		return nil
	}
	for key, member := range value.ForEach {
		cites := strings.HasSuffix(key.Str, "Seq") || strings.HasSuffix(key.Str, "Seqs") || isNamed && value.IsArray()
		paths = append(paths, seqsByName(member, path+"."+gjson.Escape(key.String()), own, cites)...)
	}
	return paths
}

// renumber has a row cite events by their new numbers. It waits if one of them does.
func (w *writer) renumber(next pending) (line []byte, waits bool) {
	line = next.line
	numberOf := func(seq int64) int {
		number := w.numberOf(int(seq), next.at, next.in)
		waits = waits || number == held
		return number
	}
	single, lists := w.references(next.kind, line)
	for _, path := range single {
		if old := gjson.GetBytes(line, path); old.Type == gjson.Number {
			// One that is gone must not name whatever has its number now.
			line, _ = sjson.SetBytes(line, path, numberOf(old.Int()))
		}
	}
	for _, path := range lists {
		old, seqs, seen := gjson.GetBytes(line, path).Array(), []int{}, map[int]bool{}
		// A pair stands for a range, and all of them together cannot be longer than the log.
		budget := len(old) + w.judge.NextSeq()
		for _, source := range old {
			ends := source.Array()
			for offset := int64(0); len(ends) > 0 && budget > 0 && offset <= ends[len(ends)-1].Int()-ends[0].Int(); offset++ {
				budget--
				if seq := numberOf(ends[0].Int() + offset); seq >= 0 && !seen[seq] {
					seqs, seen[seq] = append(seqs, seq), true
				}
			}
		}
		// DSH refuses an empty list of sources, but not an event without one.
		if len(old) > 0 && len(seqs) == 0 && path == "sourceEventSeqs" {
			line, _ = sjson.DeleteBytes(line, path)
		} else if len(old) > 0 {
			line, _ = sjson.SetBytes(line, path, seqs)
		}
	}
	return line, waits
}

// numberOf gives the new number of the event that a row's writer knew by this one.
func (w *writer) numberOf(seq, at int, in *run) int {
	for in != nil && seq < w.rows[in.first].seq {
		in = in.parent
	}
	if in == nil {
		return gone
	}
	index, found := slices.BinarySearchFunc(w.rows[in.first:min(in.end, at)], seq, func(row row, seq int) int {
		return cmp.Compare(min(max(seq, row.seq), row.seq+row.count-1), seq)
	})
	if index += in.first; !found {
		return gone
	}
	if w.numbers[index] < 0 {
		return w.numbers[index]
	}
	return w.numbers[index] + seq - w.rows[index].seq
}
