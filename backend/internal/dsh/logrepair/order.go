package logrepair

import (
	"slices"
	"strconv"

	"dsh-keeper/backend/internal/wording"
)

// maxRuns bounds the work on a scrambled file. Two concurrent writers produce only a few runs.
const maxRuns = 10_000

// run is the rows from first up to end, whose numbers follow on from each other.
type run struct {
	first, end int
	// parent is the run whose events its writer knew. Numbers below its own refer to those.
	parent *run
	// moved says that it does not simply follow on from the run before, and gapped that events before it are lost.
	moved, gapped bool
}

// arrange decides which rows stay. Two writers on one log each number on from what they last saw.
func (r *Report) arrange() error {
	var found []*run
	for at, row := range r.rows {
		if at == 0 || row.seq != r.after(at-1) {
			found = append(found, &run{first: at})
		}
		found[len(found)-1].end = at + 1
	}
	if len(found) > maxRuns {
		return wording.New("mend-disorder", "path", r.Path)
	}
	seen := map[uint64]bool{}
	for _, next := range found {
		whole := *next
		for next.first < next.end && seen[r.rows[next.first].hash] {
			next.first++
		}
		if next.first > whole.first {
			r.fault("mend-repeated", r.rows[whole.first].seq)
		}
		if err := r.place(next); err != nil {
			return err
		}
		for _, row := range r.rows[whole.first:whole.end] {
			if len(found) > 1 {
				seen[row.hash] = true
			}
		}
	}
	return nil
}

// after is the number that follows a row's.
func (r *Report) after(at int) int { return r.rows[at].seq + r.rows[at].count }

func (r *Report) fault(kind wording.Kind, seq int) {
	if !slices.ContainsFunc(r.Faults, func(fault Fault) bool { return fault.Why.Is(kind) }) {
		r.Faults = append(r.Faults, NewFault(string(kind), "path", r.Path, "seq", strconv.Itoa(seq)))
	}
}

func (r *Report) place(next *run) error {
	if next.first == next.end {
		return nil
	}
	start, expected := r.rows[next.first].seq, 0
	if len(r.runs) > 0 {
		next.parent = r.runs[len(r.runs)-1]
		expected = r.after(next.parent.end - 1)
	}
	switch earlier := slices.IndexFunc(r.runs, func(other *run) bool { return r.after(other.end-1) == start }); {
	case start == expected:
	case earlier >= 0 && start > expected:
		next.parent, next.moved = r.runs[earlier], true
	case start > expected && r.rows[next.first].afterJunk:
		return wording.New("mend-lost", "path", r.Path, "seq", strconv.Itoa(expected))
	case start > expected:
		next.moved, next.gapped = true, true
		r.fault("mend-gap", expected)
	case r.dropOverlapped(next, start):
		r.fault("mend-stale", start)
	case !r.holdsReal(next.first, next.end):
		r.Dropped += next.end - next.first
		r.fault("mend-stale", start)
		return nil
	default:
		// They close a turn that the other writer went on with.
		for ; r.rows[next.first].closing; next.first++ {
			r.Dropped++
		}
		next.moved = true
		r.fault("mend-overlap", start)
	}
	r.runs = append(r.runs, next)
	return nil
}

func (r *Report) holdsReal(first, end int) bool {
	return slices.ContainsFunc(r.rows[first:end], func(row row) bool { return row.real })
}

// dropOverlapped takes back the last rows from a number on, if they hold no real message.
func (r *Report) dropOverlapped(next *run, start int) bool {
	last := next.parent
	from := last.end
	for from > last.first && r.after(from-1) > start {
		from--
	}
	if r.rows[from].seq != start || r.holdsReal(from, last.end) {
		return false
	}
	r.Dropped += last.end - from
	if last.end = from; from == last.first {
		r.runs, next.parent, next.moved = r.runs[:len(r.runs)-1], last.parent, last.moved
	}
	return true
}
