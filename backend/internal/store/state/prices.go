package state

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"golang.org/x/text/unicode/norm"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

const (
	// PricedTokens is how many tokens a price is for.
	PricedTokens = 1_000_000

	// pricesVersion 2 has start dates. A Keeper that knows none would price all days by the newest price.
	pricesVersion     = 2
	maxPrice          = 1_000_000_000
	maxCurrencyLength = 8
)

// Price is what a model costs from one day until its next price. Cached tokens with no price of their own cost as much as input.
type Price struct {
	// From is a local date. A price with none covers all days before the model's next.
	From       *string  `json:"from"`
	Input      float64  `json:"input"`
	Output     float64  `json:"output"`
	CacheRead  *float64 `json:"cacheRead"`
	CacheWrite *float64 `json:"cacheWrite"`
}

// Start is From, or "", which sorts before every date.
func (p Price) Start() string { return *cmp.Or(p.From, new("")) }

// ModelPrices are a model's newest price and those before it, the oldest first.
type ModelPrices struct {
	Price
	Earlier []Price `json:"earlier"`
}

// All has the oldest first.
func (m ModelPrices) All() []Price { return append(slices.Clone(m.Earlier), m.Price) }

// Prices are what the user entered. Keeper knows none of its own.
type Prices struct {
	// Currency is only a label.
	Currency string                 `json:"currency"`
	Models   map[string]ModelPrices `json:"models"`
}

// Of gives all of a model's prices, the oldest first.
func (p Prices) Of(model string) []Price {
	if prices, priced := p.Models[model]; priced {
		return prices.All()
	}
	return nil
}

// On gives a model's price on a local date.
func (p Prices) On(model, day string) (price Price, priced bool) {
	prices, priced := p.Models[model]
	price = prices.Price
	for before := len(prices.Earlier) - 1; price.Start() > day; before-- {
		if before < 0 {
			return Price{}, false
		}
		price = prices.Earlier[before]
	}
	return price, priced
}

// Put replaces all of a model's prices.
func (p Prices) Put(model string, all []Price) {
	if len(all) == 0 {
		delete(p.Models, model)
		return
	}
	slices.SortStableFunc(all, func(a, b Price) int { return strings.Compare(a.Start(), b.Start()) })
	p.Models[model] = ModelPrices{all[len(all)-1], all[:len(all)-1]}
}

// Merge takes over only what differs between opened and entered, so that a price which was set meanwhile stays.
func (p *Prices) Merge(opened, entered Prices) error {
	if err := cmp.Or(opened.tidy(), entered.tidy()); err != nil {
		return err
	}
	if entered.Currency != opened.Currency {
		p.Currency = entered.Currency
	}
	for _, model := range slices.Concat(slices.Collect(maps.Keys(opened.Models)), slices.Collect(maps.Keys(entered.Models))) {
		added := without(entered.Of(model), opened.Of(model))
		kept := without(p.Of(model), without(opened.Of(model), entered.Of(model)))
		kept = slices.DeleteFunc(kept, func(old Price) bool {
			return slices.ContainsFunc(added, func(price Price) bool { return price.Start() == old.Start() })
		})
		p.Put(model, append(kept, added...))
	}
	return nil
}

func without(all, gone []Price) []Price {
	return slices.DeleteFunc(all, func(price Price) bool {
		return slices.ContainsFunc(gone, func(other Price) bool { return reflect.DeepEqual(price, other) })
	})
}

// ParseDay reads a date as people type it with the year first, the one order that cannot be misread.
func ParseDay(typed string) (day string, ok bool) {
	parts := strings.FieldsFunc(norm.NFKC.String(typed), func(r rune) bool { return strings.ContainsRune("-/. 年月日。", r) })
	date, err := time.Parse("2006-1-2", strings.Join(parts, "-"))
	return date.Format(time.DateOnly), err == nil
}

func pricesPath(home layout.Home) string { return home.Keeper("prices.json") }

// ReadPrices gives none with an error.
func ReadPrices(home layout.Home) (Prices, error) {
	var prices Prices
	text, err := fsx.ReadVersioned(pricesPath(home), pricesVersion, &prices)
	if err == nil {
		if err = cmp.Or(prices.dropBlanks(text), prices.tidy()); err != nil {
			err = wording.New("prices-bad-in-file", "path", pricesPath(home)).Because(err)
		}
	}
	if err != nil {
		prices = Prices{Models: map[string]ModelPrices{}}
	}
	return prices, err
}

// dropBlanks keeps a price that is null or missing in the file from counting as zero. As in the window, one with
// nothing entered is no price, and any other needs its input and output.
func (p Prices) dropBlanks(text []byte) error {
	type amounts struct{ Input, Output, CacheRead, CacheWrite *float64 }
	var entered struct {
		Models map[string]struct {
			amounts
			Earlier []amounts
		}
	}
	_ = json.Unmarshal(text, &entered)
	for model, prices := range entered.Models {
		var kept []Price
		for i, price := range append(prices.Earlier, prices.amounts) {
			if price.Input != nil && price.Output != nil {
				kept = append(kept, p.Of(model)[i])
			} else if price != (amounts{}) {
				return wording.New("price-incomplete", "model", model)
			}
		}
		p.Put(model, kept)
	}
	// Of a model that is written twice, to give it a new price, only the second would be read.
	seen := map[string]bool{}
	for model := range gjson.GetBytes(text, "models").ForEach {
		if seen[model.Str] {
			return wording.New("price-model-twice", "model", model.Str)
		}
		seen[model.Str] = true
	}
	return nil
}

// EditPrices stores what edit makes of them. A file that cannot be read is left as it is.
func EditPrices(home layout.Home, edit func(*Prices) error) error {
	prices, err := ReadPrices(home)
	if err == nil {
		err = edit(&prices)
	}
	if err == nil {
		err = prices.tidy()
	}
	if err != nil {
		return err
	}
	return editDocumentOf(home.Writer, pricesVersion, pricesPath(home), map[string]any{"currency": prices.Currency, "models": prices.Models})
}

// tidy checks the prices, spells their dates alike and puts them in order.
func (p *Prices) tidy() error {
	if p.Currency = strings.TrimSpace(p.Currency); utf8.RuneCountInString(p.Currency) > maxCurrencyLength {
		return wording.New("currency-too-long", "limit", strconv.Itoa(maxCurrencyLength))
	}
	typed := p.Models
	p.Models = map[string]ModelPrices{}
	for _, name := range slices.Sorted(maps.Keys(typed)) {
		model := strings.TrimSpace(name)
		if model == "" {
			return wording.New("price-no-model")
		}
		all := p.Of(model)
		for _, price := range typed[name].All() {
			if err := price.tidy(model); err != nil {
				return err
			}
			if slices.ContainsFunc(all, func(other Price) bool { return other.Start() == price.Start() }) {
				return wording.New("price-same-start", "model", model)
			}
			all = append(all, price)
		}
		p.Put(model, all)
	}
	return nil
}

func (p *Price) tidy(model string) error {
	for _, amount := range []*float64{&p.Input, &p.Output, p.CacheRead, p.CacheWrite} {
		// Written so that NaN fails too.
		if valid := amount == nil || *amount >= 0 && *amount <= maxPrice; !valid {
			return wording.New("price-bad", "model", model, "value", strconv.FormatFloat(*amount, 'g', -1, 64), "limit", "1,000,000,000")
		}
	}
	if strings.TrimSpace(p.Start()) == "" {
		p.From = nil
		return nil
	}
	day, ok := ParseDay(*p.From)
	if !ok {
		return wording.New("price-bad-date", "model", model, "value", *p.From)
	}
	p.From = &day
	return nil
}
