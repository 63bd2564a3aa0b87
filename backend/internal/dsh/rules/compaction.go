package rules

import (
	"bytes"
	"encoding/json"
	"slices"
)

// compaction is one that has started and not ended.
type compaction struct {
	seq, turn  int
	id         string
	command    json.RawMessage
	summarized bool
	// crossed says that a turn has begun or ended since. That is legal only if a resume expires the compaction.
	crossed bool
}

// IsCompacting says that a compaction has started and not ended.
func (j *Judge) IsCompacting() bool { return j.compaction != nil }

// checkOwnTurn wants the open turn's number, or null between turns.
func (j *Judge) checkOwnTurn() {
	if turn := j.data.get("turn"); j.turn != 0 {
		j.expect(Compaction, turn, j.turn)
	} else if !turn.isNull() {
		j.strictBreach(Compaction, turn, set(turn, nil))
	}
}

func (j *Judge) checkCompactionStart() {
	if j.compaction != nil && !j.isAtSeedLength() {
		j.strictBreach(Compaction, j.event, j.expiry())
	}
	j.checkOwnTurn()
	j.forMigration(identifier, j.data.get("compactionId"))
}

func (j *Judge) startCompaction() {
	j.compaction = &compaction{
		seq: j.NextSeq() - 1, turn: j.turn, id: j.data.get("compactionId").text(), command: bytes.Clone(j.data.get("sourceCommandId").raw()),
	}
}

func (j *Judge) ownsCompaction(v value) bool {
	return j.compaction != nil && v.get("compactionId").is(j.compaction.id) && repeats(v.get("sourceCommandId"), j.compaction.command)
}

// joinCompaction has an event name the open compaction.
func (j *Judge) joinCompaction(v value) Fix {
	id, command := v.get("compactionId"), v.get("sourceCommandId")
	switch {
	case !id.is(j.compaction.id):
		return set(id, j.compaction.id)
	case j.compaction.command == nil:
		return remove(command)
	}
	return set(command, j.compaction.command)
}

// requireCompaction is for a summary or an end.
func (j *Judge) requireCompaction() (isInside bool) {
	switch {
	case j.compaction == nil:
		j.strictBreach(Compaction, j.event, discard)
	case j.compaction.turn != j.turn, j.compaction.crossed && j.kind.name == "compaction/end":
		j.strictBreach(Compaction, j.event, j.expiry())
	case !j.ownsCompaction(j.data):
		j.strictBreach(Compaction, j.data.get("compactionId"), j.joinCompaction(j.data))
	default:
		return true
	}
	return false
}

func (j *Judge) checkSummary() {
	if j.requireCompaction() && j.compaction.summarized {
		j.strictBreach(Compaction, j.event, discard)
	}
	j.checkShadowed()
}

func (j *Judge) addSummary() {
	if j.compaction != nil {
		j.compaction.summarized = true
	}
}

// checkShadowed wants the messages that a summary or a prune names to be exactly a stretch of the surface.
func (j *Judge) checkShadowed() {
	ends, seqs := j.data.get("shadowedRange"), j.data.get("shadowedSeqs")
	var listed []int
	for seq := range seqs.members {
		listed = append(listed, seq.count())
	}
	span := j.between(ends.get("start"), ends.get("end"))
	meant := span
	if meant == noSpan {
		cited, _ := rangesIn(seqs)
		meant = j.covering(cited.below(j.NextSeq()))
	}
	switch meant = j.withoutHead(meant); {
	case meant == noSpan:
		j.strictBreach(Compaction, ends, discard)
	case meant != span:
		j.strictBreach(Compaction, ends, set(ends, object{"start": j.visible[meant.first].seq, "end": j.visible[meant.last].seq}))
	case !slices.Equal(listed, j.seqsOf(span)):
		j.strictBreach(Compaction, seqs, set(seqs, j.seqsOf(span)))
	}
}

func (j *Judge) checkCompactionEnd() {
	if !j.requireCompaction() {
		return
	}
	j.checkOwnTurn()
	if failure := j.data.get("error"); !failure.exists() && !j.compaction.summarized {
		j.strictBreach(Compaction, failure, set(failure, "no summary was recorded"))
	}
}

func (j *Judge) endCompaction() { j.compaction = nil }
