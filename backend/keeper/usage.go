package keeper

import (
	"context"
	"math"
	"time"

	"dsh-keeper/backend/internal/capability/usage"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/wording"
)

// UsageGroupings are the values of UsageRequest.By.
var UsageGroupings = usage.Ways

type (
	// Prices are what the user pays for a million tokens of each model.
	Prices = state.Prices
	// Price is one model's.
	Price = state.Price
)

// UsageRequest says what to add up.
type UsageRequest struct {
	By string `json:"by"`
	// Workspace is a workspace's title, id or folder.
	Workspace string `json:"workspace"`
	// Since and Until keep the tokens that were used between them. Either may be 0.
	Since int64 `json:"since"`
	Until int64 `json:"until"`
	// Hasty answers from what is indexed, rather than wait long for the rest.
	Hasty bool `json:"hasty"`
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
	// Cost is null when none of the models has a price. Unpriced says that it leaves some tokens out.
	Cost     *float64 `json:"cost"`
	Unpriced bool     `json:"unpriced"`
}

// UsageGroup is one row of a report.
type UsageGroup struct {
	// Key is a local date, a workspace's title, a model or an id. It is null for no workspace or an unknown model.
	Key *string `json:"key"`
	Tokens
	Rating
	// Title is a conversation's, and Path a workspace's folder.
	Title *string `json:"title"`
	Path  *string `json:"path"`
	// Deleted marks a conversation that only the ledger knows, and that so has no title.
	Deleted bool `json:"deleted"`
}

// DiskUse is what the conversations of a workspace take up. Key and Path are null for those of none.
type DiskUse struct {
	Key           *string `json:"key"`
	Path          *string `json:"path"`
	Bytes         int64   `json:"bytes"`
	Conversations int     `json:"conversations"`
}

// Usage has days in order. Other groups, and Disk, have the largest first.
type Usage struct {
	Total  Tokens       `json:"total"`
	Groups []UsageGroup `json:"groups"`
	By     string       `json:"by"`
	// Rating is the total's.
	Rating
	Currency string `json:"currency"`
	// Models and Disk do not depend on the period.
	Models   []string  `json:"models"`
	Disk     []DiskUse `json:"disk"`
	Coverage Coverage  `json:"coverage"`
}

// Usage brings the index and the ledger up to date, and adds up tokens and disk use.
func (s *Service) Usage(ctx context.Context, request UsageRequest) (Usage, error) {
	view, inWorkspace, err := s.indexed(ctx, request.Workspace)
	if err != nil {
		return Usage{}, err
	}
	uncleared := s.index.keepOnly(view)
	// A ledger that cannot be read is named by the report.
	_ = s.enterBin(ctx)
	prices, unpriced := s.Prices()
	query := usage.Query{By: request.By, Counts: inWorkspace, Since: request.Since, Until: request.Until, Zone: time.Local, Prices: prices.Models}
	report, err := usage.Add(ctx, s.index.Index, s.index.ledger, view, query, s.index.reading(request.Hasty))
	return Usage{
		Total: Tokens(report.Total.Tokens), By: request.By, Rating: ratingOf(report.Total), Currency: prices.Currency,
		Groups: each(report.Groups, func(g *usage.Group) UsageGroup {
			return UsageGroup{
				Key: orNull(g.Key), Tokens: Tokens(g.Tokens), Rating: ratingOf(g.Sum), Title: orNull(g.Title), Path: orNull(g.Path), Deleted: g.Deleted,
			}
		}),
		Disk: each(usage.Disk(query.Among(view)), func(space *usage.Space) DiskUse {
			return DiskUse{Key: orNull(space.Title), Path: orNull(space.Path), Bytes: space.Bytes, Conversations: space.Conversations}
		}),
		Models: append([]string{}, report.Models...), Coverage: s.index.coverage(report.Coverage, uncleared, unpriced, report.LedgerErr),
	}, err
}

func ratingOf(sum usage.Sum) Rating {
	rating := Rating{CacheHitRate: sum.HitRate(), Unpriced: sum.Unpriced}
	if sum.Priced {
		// Rounding drops the noise of adding fractions.
		rating.Cost = new(math.Round(sum.Cost*1e8) / 1e8)
	}
	return rating
}

// Prices gives none with an error.
func (s *Service) Prices() (Prices, error) { return state.ReadPrices(s.home) }

// EditPrices stores what edit makes of the prices.
func (s *Service) EditPrices(ctx context.Context, edit func(*Prices) error) error {
	return s.Locked(ctx, func() error { return state.EditPrices(s.home, edit) })
}

// RemovePrice forgets a model's price.
func (s *Service) RemovePrice(ctx context.Context, model string) error {
	return s.EditPrices(ctx, func(prices *Prices) error {
		if _, set := prices.Models[model]; !set {
			return wording.New("price-not-set", "model", model)
		}
		delete(prices.Models, model)
		return nil
	})
}
