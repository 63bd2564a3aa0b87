// Package usage adds up tokens, their cost and disk use.
package usage

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/index"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/wording"
)

// The ways to group.
const (
	ByDay          = "day"
	ByMonth        = "month"
	ByWorkspace    = "workspace"
	ByModel        = "model"
	ByConversation = "conversation"
)

// Ways lists them.
var Ways = []string{ByDay, ByMonth, ByWorkspace, ByModel, ByConversation}

// Request says what to add up.
type Request struct {
	By string `json:"by"`
	// Workspace is a workspace's title, id or folder.
	Workspace string `json:"workspace"`
	// Since and Until keep the tokens that were used between them. Either may be 0.
	Since int64 `json:"since"`
	Until int64 `json:"until"`
	// NoWait answers from what is indexed, rather than wait long for the rest.
	NoWait bool `json:"noWait"`
}

// Tokens are counted as DSH reports them: the input leaves out the cache's.
type Tokens struct {
	Input      int64 `json:"inputTokens"`
	Output     int64 `json:"outputTokens"`
	CacheRead  int64 `json:"cacheReadTokens"`
	CacheWrite int64 `json:"cacheWriteTokens"`
}

// Rating is what follows from some tokens.
type Rating struct {
	// CacheHitRate is the share of all that was sent which came from the cache.
	CacheHitRate *float64 `json:"cacheHitRate"`
	// Cost is null when none of the tokens has a price. Unpriced says that it leaves some tokens out.
	Cost     *float64 `json:"cost"`
	Unpriced bool     `json:"unpriced"`
}

// Group is one row of a report.
type Group struct {
	// Key is a local date or month, a workspace's title, a model or an id. It is null for no workspace or an unknown model.
	Key *string `json:"key"`
	Tokens
	Rating
	// Title is a conversation's, and Path a workspace's folder.
	Title *string `json:"title"`
	Path  *string `json:"path"`
	// Deleted marks a conversation that only the ledger knows, and that so has no title.
	Deleted bool `json:"deleted"`
}

// Report has days and months in order. Other groups, and Disk, have the largest first.
type Report struct {
	Total  Tokens   `json:"total"`
	Groups []*Group `json:"groups"`
	By     string   `json:"by"`
	// Rating is the total's.
	Rating
	// LeftOut is what the total's cost leaves out, the most first.
	LeftOut  []LeftOut `json:"leftOut"`
	Currency string    `json:"currency"`
	// Models and Disk do not depend on the period.
	Models   []string       `json:"models"`
	Disk     []*DiskUse     `json:"disk"`
	Coverage index.Coverage `json:"coverage"`
}

// Service reports on one home.
type Service struct {
	*change.Engine
	Index   *index.Index
	Ledger  *Ledger
	Consult func(ctx context.Context, workspace string, noWait bool, read catalog.IndexReader) (index.Coverage, error)
}

// Report brings the index and the ledger up to date, and adds up tokens and disk use.
func (s *Service) Report(ctx context.Context, request Request) (report Report, err error) {
	report = Report{By: request.By, Groups: []*Group{}, Models: []string{}, LeftOut: []LeftOut{}}
	report.Coverage, err = s.Consult(ctx, request.Workspace, request.NoWait, func(view *catalog.View, counts func(*catalog.Conversation) bool, how index.Reading) (index.Coverage, error) {
		return s.fill(ctx, &report, request, view, counts, how)
	})
	return report, err
}

// fill counts a subagent with the conversation that it works for.
func (s *Service) fill(ctx context.Context, report *Report, query Request, view *catalog.View, counts func(*catalog.Conversation) bool, how index.Reading) (index.Coverage, error) {
	// A ledger that cannot be read is named by the report.
	_ = s.enterBin(ctx)
	if !slices.Contains(Ways, query.By) {
		return index.Coverage{}, wording.New("usage-bad-grouping", "by", query.By)
	}
	counted := slices.DeleteFunc(slices.Clone(view.Conversations), func(c *catalog.Conversation) bool { return !counts(c.Root()) })
	among, logs := catalog.IndexedLogs(counted)
	records, coverage, err := s.Index.Read(ctx, logs, how, nil)
	if err != nil {
		return coverage, err
	}
	// A home that cannot be written still gets its answer.
	_ = s.Ledger.Enter(ctx, among, records)
	prices, pricesErr := s.Prices()
	kept, ledgerErr := s.Ledger.accounts()
	groups, models, leftOut := map[groupName]*Group{}, map[string]bool{}, unpriced{}
	count := func(root *catalog.Conversation, all spendings) {
		for _, spent := range all {
			if models[spent.Model] = true; spent.At < query.Since || query.Until != 0 && spent.At >= query.Until {
				continue
			}
			name := query.groupOf(root, spent)
			if groups[name] == nil {
				groups[name] = &Group{Key: jsonx.OrNull(name.key), Title: jsonx.OrNull(name.title), Path: jsonx.OrNull(name.path), Deleted: name.deleted}
			}
			price, priced := prices.On(spent.Model, dayOf(spent))
			if !priced {
				leftOut[spent.Model] += spent.Total()
			}
			groups[name].add(&groups[name].Tokens, spent.Tokens, price, priced)
			report.add(&report.Total, spent.Tokens, price, priced)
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
		if counts(root) {
			count(root, spent)
		}
	})
	delete(models, "")
	report.Models = append(report.Models, slices.Sorted(maps.Keys(models))...)
	for _, name := range slices.SortedFunc(maps.Keys(groups), func(a, b groupName) int {
		if query.By == ByDay || query.By == ByMonth {
			return cmp.Compare(a.key, b.key)
		}
		return cmp.Or(cmp.Compare(groups[b].sum(), groups[a].sum()), cmp.Compare(a.key, b.key), cmp.Compare(a.path, b.path))
	}) {
		groups[name].finish(groups[name].Tokens)
		report.Groups = append(report.Groups, groups[name])
	}
	report.finish(report.Total)
	report.Currency, report.LeftOut, report.Disk = prices.Currency, leftOut.list(prices), diskUse(counted)
	coverage.Problems = append([]*wording.Reason{wording.Of(pricesErr), wording.Of(ledgerErr)}, coverage.Problems...)
	return coverage, nil
}

type groupName struct {
	key, title, path string
	deleted          bool
}

func (q Request) groupOf(root *catalog.Conversation, spent index.Spending) groupName {
	switch {
	case q.By == ByDay:
		return groupName{key: dayOf(spent)}
	case q.By == ByMonth:
		day := dayOf(spent)
		return groupName{key: day[:len(day)-len("-31")]}
	case q.By == ByModel:
		return groupName{key: spent.Model}
	case q.By == ByConversation:
		return groupName{key: root.ID, title: root.Title, deleted: root.Dir == ""}
	case root.Workspace == nil:
		return groupName{}
	}
	return groupName{key: root.Workspace.Title, path: root.Workspace.Path}
}

// add adds more to the tokens that this is the rating of.
func (r *Rating) add(tokens *Tokens, more index.Tokens, price state.Price, priced bool) {
	(*index.Tokens)(tokens).Add(more)
	if r.Unpriced = r.Unpriced || !priced; priced {
		r.Cost = cmp.Or(r.Cost, new(0.0))
		*r.Cost += (float64(more.Input)*price.Input + float64(more.Output)*price.Output +
			float64(more.CacheRead)**cmp.Or(price.CacheRead, &price.Input) +
			float64(more.CacheWrite)**cmp.Or(price.CacheWrite, &price.Input)) / state.PricedTokens
	}
}

func (r *Rating) finish(tokens Tokens) {
	if sent := tokens.sum() - tokens.Output; sent != 0 {
		r.CacheHitRate = new(float64(tokens.CacheRead) / float64(sent))
	}
	if r.Cost != nil {
		// Rounding drops the noise of adding fractions.
		*r.Cost = math.Round(*r.Cost*1e8) / 1e8
	}
}

func (t *Tokens) sum() int64 { return (*index.Tokens)(t).Total() }
