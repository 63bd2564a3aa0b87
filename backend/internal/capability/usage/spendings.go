package usage

import (
	"cmp"
	"slices"
	"strings"

	"dsh-keeper/backend/internal/store/index"
)

// spendings are one conversation's, in order of time and model, with one for each pair.
type spendings []index.Spending

func tidy(all []index.Spending) spendings {
	sorted := slices.Clone(all)
	slices.SortFunc(sorted, func(a, b index.Spending) int {
		return cmp.Or(cmp.Compare(a.At, b.At), strings.Compare(a.Model, b.Model))
	})
	joined := sorted[:0]
	for _, next := range sorted {
		if last := len(joined) - 1; last >= 0 && joined[last].At == next.At && joined[last].Model == next.Model {
			joined[last].Add(next.Tokens)
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}

func (s spendings) bySlot() map[int64]int64 {
	totals := map[int64]int64{}
	for _, spent := range s {
		totals[spent.At] += spent.Total()
	}
	return totals
}

func (s spendings) totalThrough(slot int64) (total int64) {
	for _, spent := range s {
		if spent.At <= slot {
			total += spent.Total()
		}
	}
	return total
}

// merge takes each quarter of an hour from the log, unless the log has lost some of it: to damage, to a repair, or by
// being an older copy. A request that the log now dates or names otherwise, as after a migration, is not lost.
func (s spendings) merge(log []index.Spending) spendings {
	logged := tidy(log)
	if len(s) == 0 || slices.Equal(s, logged) {
		return logged
	}
	if end := s[len(s)-1].At + index.Slot; logged.totalThrough(end) == s.totalThrough(end) {
		return logged
	}
	was, now := s.bySlot(), logged.bySlot()
	gained := func(slot int64) int64 { return max(now[slot]-was[slot], 0) }
	isLost := func(spent index.Spending) bool {
		return was[spent.At]-now[spent.At] > gained(spent.At-index.Slot)+gained(spent.At+index.Slot)
	}
	lost := slices.DeleteFunc(slices.Clone(s), func(spent index.Spending) bool { return !isLost(spent) })
	return tidy(append(slices.DeleteFunc(logged, isLost), lost...))
}

// less gives what these have beyond others.
func (s spendings) less(others spendings) (rest spendings) {
	type key struct {
		at    int64
		model string
	}
	taken := make(map[key]index.Tokens, len(others))
	for _, other := range others {
		taken[key{other.At, other.Model}] = other.Tokens
	}
	for _, spent := range s {
		gone := taken[key{spent.At, spent.Model}]
		spent.Tokens = index.Tokens{
			Input: max(spent.Input-gone.Input, 0), Output: max(spent.Output-gone.Output, 0),
			CacheRead: max(spent.CacheRead-gone.CacheRead, 0), CacheWrite: max(spent.CacheWrite-gone.CacheWrite, 0),
		}
		if spent.Total() > 0 {
			rest = append(rest, spent)
		}
	}
	return rest
}

// merged takes in a log. One that has had a prompt since it shrank counts on top of what it lacks. One that has not
// can only have grown by getting that back.
func (a account) merged(logged spendings, askedAt, now int64) account {
	whole := logged
	if len(a.Apart) > 0 && askedAt > a.ShrunkAt {
		was, is := a.Spent.bySlot(), logged.bySlot()
		// New tokens may hide what is lacking only from the quarter of an hour in which the log shrank.
		isHidden := func(spent index.Spending) bool {
			return spent.At+index.Slot > a.ShrunkAt && was[spent.At] != is[spent.At]
		}
		hidden := slices.DeleteFunc(slices.Clone(a.Apart), func(spent index.Spending) bool { return !isHidden(spent) })
		returned := a.Apart.less(a.Spent.less(logged))
		whole = tidy(slices.Concat(logged, hidden, slices.DeleteFunc(a.Apart.less(returned), isHidden)))
	}
	a.Spent = a.Spent.merge(whole)
	apart := a.Spent.less(logged)
	if len(apart.less(a.Apart)) > 0 {
		a.ShrunkAt = now
	}
	a.Apart = apart
	return a
}
