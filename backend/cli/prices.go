package cli

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/unicode/norm"

	"dsh-keeper/backend/internal/store/state"
)

func (in *invocation) prices() *cobra.Command {
	list := in.command("list", "Print the prices", cobra.NoArgs, func(context.Context, []string) error { return in.printPrices(nil) })
	remove := in.command("remove MODEL", "Forget a model's price", cobra.ExactArgs(1), func(ctx context.Context, args []string) error {
		return in.printPrices(in.service.Usage.RemovePrice(ctx, args[0]))
	})
	return group("prices", "What you pay for a million tokens, from which usage works out the cost", list, in.setPrice(), remove)
}

func (in *invocation) setPrice() *cobra.Command {
	var price state.Price
	var currency string
	var command *cobra.Command
	command = in.command("set MODEL --input P --output P", "Enter a model's prices for a million tokens", cobra.ExactArgs(1),
		func(ctx context.Context, args []string) error {
			return in.printPrices(in.service.Usage.EditPrices(ctx, func(prices *state.Prices) error {
				if prices.Models[strings.TrimSpace(args[0])] = price; command.Flags().Changed("currency") {
					prices.Currency = currency
				}
				return nil
			}))
		})
	flags := command.Flags()
	flags.Var(priceFlag(func(p float64) { price.Input = p }), "input", "input that the cache did not hold")
	flags.Var(priceFlag(func(p float64) { price.Output = p }), "output", "output")
	flags.Var(priceFlag(func(p float64) { price.CacheRead = &p }), "cache-read", "input read from the cache (default: as input)")
	flags.Var(priceFlag(func(p float64) { price.CacheWrite = &p }), "cache-write", "input written to the cache (default: as input)")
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
	return listing[string]{
		captions: "MODEL INPUT OUTPUT CACHE-READ CACHE-WRITE CURRENCY", empty: "No price is set.",
		cells: func(model string) []string {
			price := prices.Models[model]
			return []string{model, amount(&price.Input), amount(&price.Output), amount(price.CacheRead), amount(price.CacheWrite), prices.Currency}
		},
	}.print(in, slices.Sorted(maps.Keys(prices.Models)))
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
