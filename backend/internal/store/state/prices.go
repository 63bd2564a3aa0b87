package state

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"
	"unicode/utf8"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

const (
	// PricedTokens is how many tokens a price is for.
	PricedTokens = 1_000_000

	maxPrice          = 1_000_000_000
	maxCurrencyLength = 8
)

// Price is one model's. Cached tokens with no price of their own cost as much as input.
type Price struct {
	Input      float64  `json:"input"`
	Output     float64  `json:"output"`
	CacheRead  *float64 `json:"cacheRead"`
	CacheWrite *float64 `json:"cacheWrite"`
}

// Prices are what the user entered. Keeper knows none of its own.
type Prices struct {
	// Currency is only a label.
	Currency string           `json:"currency"`
	Models   map[string]Price `json:"models"`
}

func pricesPath(home layout.Home) string { return home.Keeper("prices.json") }

// ReadPrices gives none with an error.
func ReadPrices(home layout.Home) (Prices, error) {
	var prices Prices
	text, err := fsx.ReadVersioned(pricesPath(home), formatVersion, &prices)
	if err == nil {
		if err = cmp.Or(prices.dropBlanks(text), prices.check()); err != nil {
			err = wording.New("prices-bad-in-file", "path", pricesPath(home)).Because(err)
		}
	}
	if err != nil {
		prices = Prices{}
	}
	if prices.Models == nil {
		prices.Models = map[string]Price{}
	}
	return prices, err
}

// dropBlanks keeps a price that is null or missing in the file from counting as zero. As in the window, a model with
// nothing entered has no price, and any other needs its input and output.
func (p Prices) dropBlanks(text []byte) error {
	var entered struct {
		Models map[string]struct{ Input, Output, CacheRead, CacheWrite *float64 }
	}
	_ = json.Unmarshal(text, &entered)
	for model, price := range entered.Models {
		if cmp.Or(price.Input, price.Output, price.CacheRead, price.CacheWrite) == nil {
			delete(p.Models, model)
		} else if price.Input == nil || price.Output == nil {
			return wording.New("price-incomplete", "model", model)
		}
	}
	return nil
}

// EditPrices stores what edit makes of them. A file that cannot be read is left as it is.
func EditPrices(home layout.Home, edit func(*Prices) error) error {
	prices, err := ReadPrices(home)
	if err == nil {
		err = edit(&prices)
	}
	if prices.Currency = strings.TrimSpace(prices.Currency); err == nil {
		err = prices.check()
	}
	if err != nil {
		return err
	}
	return editDocument(pricesPath(home), map[string]any{"currency": prices.Currency, "models": prices.Models})
}

func (p Prices) check() error {
	if utf8.RuneCountInString(p.Currency) > maxCurrencyLength {
		return wording.New("currency-too-long", "limit", strconv.Itoa(maxCurrencyLength))
	}
	for model, price := range p.Models {
		if strings.TrimSpace(model) == "" {
			return wording.New("price-no-model")
		}
		for _, amount := range []*float64{&price.Input, &price.Output, price.CacheRead, price.CacheWrite} {
			// Written so that NaN fails too.
			if valid := amount == nil || *amount >= 0 && *amount <= maxPrice; !valid {
				return wording.New("price-bad", "model", model, "value", strconv.FormatFloat(*amount, 'g', -1, 64), "limit", "1,000,000,000")
			}
		}
	}
	return nil
}
