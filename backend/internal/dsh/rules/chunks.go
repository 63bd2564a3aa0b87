package rules

import "slices"

// attempt is the chunks of formats 0 and 1 that no reply has claimed yet.
type attempt struct {
	seqs     ranges
	finished bool
}

var (
	packed     = inStep.with(fields{"index": count, "dt": uniformOr(onlyCounts, listOf(integer))})
	parts      = allOf(filled, uniformOr(onlyStrings, listOf(text)))
	packedText = exact(fields{"type": anything, "seq0": anything, "time0": integer, "data": exact(packed.with(fields{"texts": parts}))})
	packedCall = exact(fields{"type": anything, "seq0": anything, "time0": integer, "data": exact(packed.with(fields{"args": parts, "id": text, "name?": text}))})
)

var chunkTraits = slices.Repeat([]trait{chunkEvent}, 256)

// chunkCount is how many events the line in hand stands for.
func (j *Judge) chunkCount() int {
	if !j.isPacked() {
		return 1
	}
	return max(j.data.get("texts").length()+j.data.get("args").length(), 1)
}

func (j *Judge) checkChunk() {
	if j.kind.name == "tool-call-chunks" {
		packedCall(j, j.event)
		j.forMigration(identifier, j.data.get("id"))
	} else if j.isPacked() {
		packedText(j, j.event)
	}
	count := j.chunkCount()
	if j.isPacked() {
		if gaps := j.data.get("dt"); gaps.length() != count-1 {
			j.breach(Field, gaps, set(gaps, make([]int, count-1)).losing())
		}
	}
	j.requireStep()
	first := j.NextSeq()
	if len(j.attempt.seqs) > 0 && !j.attempt.finished {
		first = j.attempt.seqs[0].first
	}
	j.checkCutOutside(first, j.NextSeq()+count-1)
}

func (j *Judge) addChunk() {
	if j.attempt.finished {
		j.attempt.seqs = j.attempt.seqs[:0]
	}
	first := j.NextSeq() - 1
	j.traits = j.traits[:first]
	for left := j.chunkCount(); left > 0; left -= len(chunkTraits) {
		j.traits = append(j.traits, chunkTraits[:min(left, len(chunkTraits))]...)
	}
	j.attempt.seqs = j.attempt.seqs.with(first, j.NextSeq()-1)
	j.attempt.finished = j.data.get("chunk").get("type").is("finish")
}

// checkCitedChunks wants a reply to cite all its chunks in order, or to say with an empty list that it has none.
func (j *Judge) checkCitedChunks() {
	sources, cited := j.event.get("sourceEventSeqs"), j.cited
	switch {
	case sources.isArray() && !sources.hasMembers():
	case !slices.Equal(cited, j.attempt.seqs):
		j.strictBreach(Chunks, sources, set(sources, j.attempt.seqs.list()))
	case len(cited) > 0:
		j.checkCutOutside(cited[0].first, j.NextSeq())
	}
}

func (j *Judge) checkCutOutside(first, last int) {
	if cut := int(j.seed.Count); first < cut && cut <= last {
		j.strictBreach(Seed, j.event, noFix)
	}
}
