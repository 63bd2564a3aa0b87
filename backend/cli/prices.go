package cli

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/unicode/norm"

	"dsh-keeper/backend/internal/capability/usage"
	"dsh-keeper/backend/internal/store/state"
)

func (in *invocation) prices() *cobra.Command {
	list := in.command("list", "Print the prices", cobra.NoArgs, func(context.Context, []string) error { return in.printPrices(nil) })
	var from *string
	remove := in.command("remove MODEL", "Forget a model's prices", cobra.ExactArgs(1), func(ctx context.Context, args []string) error {
		return in.printPrices(in.service.Usage.RemovePrice(ctx, args[0], from))
	})
	remove.Flags().Var(startFlag(&from), "from", "only the price that starts on this day, or 'start' for the one with no date")
	return group("prices", "What you pay for a million tokens, from which usage works out the cost", list, in.setPrice(), remove)
}

func (in *invocation) setPrice() *cobra.Command {
	var price state.Price
	var currency string
	var command *cobra.Command
	command = in.command("set MODEL --input P --output P", "Enter a model's prices for a million tokens", cobra.ExactArgs(1),
		func(ctx context.Context, args []string) error {
			var entered state.Price
			err := in.printPrices(in.service.Usage.EditPrices(ctx, func(prices *state.Prices) error {
				if entered = usage.AddPrice(prices, strings.TrimSpace(args[0]), price); command.Flags().Changed("currency") {
					prices.Currency = currency
				}
				return nil
			}))
			if err == nil && price.From == nil && entered.From != nil && !in.json {
				in.tell("This price holds from %s, and earlier days keep theirs. To correct an older one, give --from as it is listed.", *entered.From)
			}
			return err
		})
	flags := command.Flags()
	flags.Var(priceFlag(func(p float64) { price.Input = p }), "input", "input that the cache did not hold")
	flags.Var(priceFlag(func(p float64) { price.Output = p }), "output", "output")
	flags.Var(priceFlag(func(p float64) { price.CacheRead = &p }), "cache-read", "input read from the cache (default: as input)")
	flags.Var(priceFlag(func(p float64) { price.CacheWrite = &p }), "cache-write", "input written to the cache (default: as input)")
	flags.Var(startFlag(&price.From), "from", "the day it starts, or 'start' for all before the next price (default: start for a model's first price, else today)")
	flags.StringVar(&currency, "currency", "", "the label of all prices, like USD")
	_, _ = command.MarkFlagRequired("input"), command.MarkFlagRequired("output")
	return command
}

// printPrices prints them unless the change before it failed.
func (in *invocation) printPrices(changeErr error) error {
	if changeErr != nil {
		return changeErr
	}
	prices, err := in.service.Usage.Prices()
	if err != nil {
		return err
	}
	if in.json {
		return in.printJSON(prices)
	}
	amount := func(value *float64) string {
		if value == nil {
			return noValue
		}
		return strconv.FormatFloat(*value, 'f', -1, 64)
	}
	var rows [][]string
	for _, model := range slices.Sorted(maps.Keys(prices.Models)) {
		for _, price := range prices.Of(model) {
			rows = append(rows, []string{
				model, amount(&price.Input), amount(&price.Output), amount(price.CacheRead), amount(price.CacheWrite),
				cmp.Or(prices.Currency, noValue), cmp.Or(price.Start(), fromStart),
			})
		}
	}
	return listing[[]string]{
		captions: "MODEL INPUT OUTPUT CACHE-READ CACHE-WRITE CURRENCY FROM", cells: slices.Clone[[]string],
		empty: "No price is set. 'dsh-keeper usage' names the models that need one.",
	}.print(in, rows)
}

// fromStart stands for the start of a price that has no date.
const fromStart = "start"

func startFlag(into **string) parsedFlag {
	return parsedFlag{"date", func(typed string) error {
		day, ok := state.ParseDay(typed)
		if strings.EqualFold(typed, fromStart) {
			day = ""
		} else if !ok {
			return errors.New("write a date like 2026-12-01, or start")
		}
		*into = &day
		return nil
	}}
}

// priceFlag takes a price as the window does. A comma is refused, because it may mark decimals or thousands.
func priceFlag(store func(float64)) parsedFlag {
	return parsedFlag{"P", func(typed string) error {
		// A Chinese keyboard gives full-width digits and stops.
		price, err := strconv.ParseFloat(strings.TrimSpace(strings.ReplaceAll(norm.NFKC.String(typed), "。", ".")), 64)
		if err != nil {
			return errors.New("write a price like 2.5, with a point for decimals and no comma or currency sign")
		}
		store(price)
		return nil
	}}
}
