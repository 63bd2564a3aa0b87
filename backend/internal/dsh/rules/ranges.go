package rules

import (
	"cmp"
	"slices"
)

// stretch includes both its ends.
type stretch struct{ first, last int }

// ranges is a list of seqs, with each run of consecutive ones as a stretch.
type ranges []stretch

func (r ranges) with(first, last int) ranges {
	if len(r) > 0 && r[len(r)-1].last+1 == first {
		r[len(r)-1].last = last
		return r
	}
	return append(r, stretch{first, last})
}

// rangesIn reads a list of seqs and pairs of them. It passes over members that are neither.
func rangesIn(list value) (found ranges, isSound bool) {
	if list.uniform() == onlyCounts {
		seq := 0
		for _, c := range list.raw()[1:] {
			if digit := c - '0'; digit <= 9 {
				seq = seq*10 + int(digit)
			} else {
				found, seq = found.with(seq, seq), 0
			}
		}
		return found, true
	}
	isSound = list.isArray()
	hasPair, rises := false, true
	for member := range list.members {
		first := member.count()
		last := first
		if member.isArray() && member.length() == 2 {
			hasPair, first = true, member.first().count()
			for end := range member.members {
				last = end.count()
			}
		}
		if first < 0 || last < first {
			isSound = false
			continue
		}
		rises = rises && (len(found) == 0 || first > found[len(found)-1].last)
		found = found.with(first, last)
	}
	return found, isSound && (rises || !hasPair)
}

// below gives the seqs under a limit in rising order, each once.
func (r ranges) below(limit int) (merged ranges) {
	if len(r) == 0 || len(r) == 1 && r[0].last < limit {
		return slices.Clone(r)
	}
	for _, next := range slices.SortedFunc(slices.Values(r), func(a, b stretch) int { return cmp.Compare(a.first, b.first) }) {
		if len(merged) > 0 {
			next.first = max(next.first, merged[len(merged)-1].last+1)
		}
		if next.last = min(next.last, limit-1); next.first <= next.last {
			merged = merged.with(next.first, next.last)
		}
	}
	return merged
}

func (r ranges) size() (size int) {
	for _, each := range r {
		size += each.last - each.first + 1
	}
	return size
}

// has needs rising ranges.
func (r ranges) has(seq int) bool {
	_, found := slices.BinarySearchFunc(r, seq, func(each stretch, seq int) int { return cmp.Compare(min(max(seq, each.first), each.last), seq) })
	return found
}

func (r ranges) list() []int {
	seqs := []int{}
	for _, each := range r {
		for seq := each.first; seq <= each.last; seq++ {
			seqs = append(seqs, seq)
		}
	}
	return seqs
}
