// Package usage adds up tokens, their cost and disk use.
package usage

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/store/index"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/wording"
)

// The ways to group.
const (
	ByDay          = "day"
	ByWorkspace    = "workspace"
	ByModel        = "model"
	ByConversation = "conversation"
)

// Ways lists them.
var Ways = []string{ByDay, ByWorkspace, ByModel, ByConversation}

// Query says what to add up.
type Query struct {
	By string
	// Counts says whether a conversation counts, with its subagents.
	Counts func(root *catalog.Conversation) bool
	// Since and Until are times, or 0. Until itself is left out.
	Since, Until int64
	// Zone says where days end.
	Zone   *time.Location
	Prices map[string]state.Price
}

// Sum is some tokens, and what those of them cost whose model has a price.
type Sum struct {
	index.Tokens
	Cost float64
	// Priced says that some have a price, and Unpriced that some have none.
	Priced, Unpriced bool
}

// Group is one row. Its Key is empty for an unknown model and for the conversations of no workspace.
type Group struct {
	Key string
	// Title is a conversation's, and Path a workspace's folder.
	Title, Path string
	// Deleted says that the conversation is no longer in the home.
	Deleted bool
	Sum
}

// Report has days in order, and any other groups with the largest first.
type Report struct {
	Total  Sum
	Groups []*Group
	// Models are all that were ever used, whatever the period.
	Models []string
	index.Coverage
	// LedgerErr says why deleted conversations are left out.
	LedgerErr error
}

// Add adds up the logs and the ledger, which it brings up to date. A subagent counts with the conversation that it works for.
func Add(ctx context.Context, store *index.Index, ledger *Ledger, view *catalog.View, query Query, how index.Reading) (Report, error) {
	if !slices.Contains(Ways, query.By) {
		return Report{}, wording.New("usage-bad-grouping", "by", query.By)
	}
	among, logs := catalog.IndexedLogs(query.Among(view))
	records, coverage, err := store.Read(ctx, logs, how, nil)
	if err != nil {
		return Report{}, err
	}
	// A home that cannot be written still gets its answer.
	_ = ledger.Enter(ctx, among, records)
	kept, err := ledger.accounts()
	report, groups, models := Report{Coverage: coverage, LedgerErr: err}, map[Group]*Group{}, map[string]bool{}
	count := func(root *catalog.Conversation, all spendings) {
		for _, spent := range all {
			if models[spent.Model] = true; spent.At < query.Since || query.Until != 0 && spent.At >= query.Until {
				continue
			}
			name := query.groupOf(root, spent)
			if groups[name] == nil {
				groups[name] = new(name)
			}
			price, priced := query.Prices[spent.Model]
			groups[name].add(spent.Tokens, price, priced)
			report.Total.add(spent.Tokens, price, priced)
		}
	}
	for i, c := range among {
		spent := kept[c.ID].Spent
		if records[i] != nil {
			spent = kept[c.ID].with(c, records[i]).Spent
		}
		count(c.Root(), spent)
	}
	kept.deleted(view, func(root *catalog.Conversation, spent spendings) {
		if query.Counts(root) {
			count(root, spent)
		}
	})
	delete(models, "")
	report.Models = slices.Sorted(maps.Keys(models))
	report.Groups = slices.SortedFunc(maps.Values(groups), func(a, b *Group) int {
		if query.By == ByDay {
			return cmp.Compare(a.Key, b.Key)
		}
		return cmp.Or(cmp.Compare(b.Total(), a.Total()), cmp.Compare(a.Key, b.Key), cmp.Compare(a.Path, b.Path))
	})
	return report, nil
}

// Among gives the conversations in the home that count.
func (q Query) Among(view *catalog.View) []*catalog.Conversation {
	return slices.DeleteFunc(slices.Clone(view.Conversations), func(c *catalog.Conversation) bool { return !q.Counts(c.Root()) })
}

func (q Query) groupOf(root *catalog.Conversation, spent index.Spending) Group {
	switch {
	case q.By == ByDay:
		return Group{Key: time.UnixMilli(spent.At).In(q.Zone).Format(time.DateOnly)}
	case q.By == ByModel:
		return Group{Key: spent.Model}
	case q.By == ByConversation:
		return Group{Key: root.ID, Title: root.Title, Deleted: root.Dir == ""}
	case root.Workspace == nil:
		return Group{}
	}
	return Group{Key: root.Workspace.Title, Path: root.Workspace.Path}
}

func (s *Sum) add(tokens index.Tokens, price state.Price, priced bool) {
	s.Add(tokens)
	s.Priced, s.Unpriced = s.Priced || priced, s.Unpriced || !priced
	s.Cost += (float64(tokens.Input)*price.Input + float64(tokens.Output)*price.Output +
		float64(tokens.CacheRead)**cmp.Or(price.CacheRead, &price.Input) +
		float64(tokens.CacheWrite)**cmp.Or(price.CacheWrite, &price.Input)) / state.PricedTokens
}

func (s *Sum) sent() int64 { return s.Input + s.CacheRead + s.CacheWrite }

// HitRate is the share of all that was sent which came from the cache. It is nil when nothing was sent.
func (s *Sum) HitRate() *float64 {
	if s.sent() == 0 {
		return nil
	}
	return new(float64(s.CacheRead) / float64(s.sent()))
}
