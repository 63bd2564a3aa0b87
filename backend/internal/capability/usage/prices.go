package usage

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/index"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/wording"
)

// LeftOut is what one model used on days for which it has no price.
type LeftOut struct {
	// Model is null where the log does not name it.
	Model  *string `json:"model"`
	Tokens int64   `json:"tokens"`
	// Before is the start of its first price, if it has one.
	Before *string `json:"before"`
}

// unpriced has the tokens that a cost leaves out, by model.
type unpriced map[string]int64

func (u unpriced) list(prices state.Prices) []LeftOut {
	models := slices.SortedFunc(maps.Keys(u), func(a, b string) int { return cmp.Or(cmp.Compare(u[b], u[a]), strings.Compare(a, b)) })
	return jsonx.List(models, func(model string) LeftOut {
		left := LeftOut{Model: jsonx.OrNull(model), Tokens: u[model]}
		if all := prices.Of(model); all != nil {
			left.Before = all[0].From
		}
		return left
	})
}

// dayOf is exact, since every time zone's days begin on a quarter of an hour.
func dayOf(spent index.Spending) string { return time.UnixMilli(spent.At).Format(time.DateOnly) }

// Prices gives none with an error.
func (s *Service) Prices() (state.Prices, error) { return state.ReadPrices(s.Layout()) }

// EditPrices stores what edit makes of the prices.
func (s *Service) EditPrices(ctx context.Context, edit func(*state.Prices) error) error {
	return s.Locked(ctx, func() error { return state.EditPrices(s.Layout(), edit) })
}

// AddPrice enters a price in place of one with the same start, and gives the price that holds from then on. A From of ""
// stands for all days before the next price. With a nil From, a model's first price covers the past, and any other starts today.
func AddPrice(prices *state.Prices, model string, price state.Price) state.Price {
	all := prices.Of(model)
	if price.From == nil && all != nil {
		today := time.Now().Format(time.DateOnly)
		current, priced := prices.On(model, today)
		if price.From = current.From; priced && reflect.DeepEqual(price, current) {
			return current
		}
		price.From = &today
	}
	prices.Put(model, append(slices.DeleteFunc(all, func(other state.Price) bool { return other.Start() == price.Start() }), price))
	return price
}

// RemovePrice forgets a model's price with this start, or with nil all of them.
func (s *Service) RemovePrice(ctx context.Context, model string, from *string) error {
	return s.EditPrices(ctx, func(prices *state.Prices) error {
		all := prices.Of(model)
		kept := slices.DeleteFunc(slices.Clone(all), func(price state.Price) bool { return from == nil || price.Start() == *from })
		switch {
		case all == nil:
			return wording.New("price-not-set", "model", model)
		case len(kept) == len(all):
			return wording.New("price-no-such-start", "model", model)
		}
		prices.Put(model, kept)
		return nil
	})
}
