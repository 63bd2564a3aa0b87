package state

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMergingPricesKeepsWhatWasSetMeanwhile(t *testing.T) {
	prices := func(currency string, models map[string][]Price) Prices {
		all := Prices{Currency: currency, Models: map[string]ModelPrices{}}
		for model, own := range models {
			all.Put(model, own)
		}
		return all
	}
	one, two, later := Price{Input: 1}, Price{Input: 2}, Price{From: new("2026-12-01"), Input: 3}
	opened := prices("$", map[string][]Price{"untouched": {one}, "both": {one}, "removed": {one}})
	entered := prices("$", map[string][]Price{"untouched": {{From: new(""), Input: 1}}, "both": {two}, "typed": {{From: new("2026/12/1"), Input: 3}}})
	stored := prices("¥", map[string][]Price{"untouched": {two}, "both": {one, later}, "removed": {one}, "set": {one}})
	require.NoError(t, stored.Merge(opened, entered))
	assert.Equal(t, prices("¥", map[string][]Price{"untouched": {two}, "both": {two, later}, "set": {one}, "typed": {later}}), stored)
	assert.Error(t, stored.Merge(opened, prices("", map[string][]Price{"twice": {one, two}})))
}
