package keeper_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/usage"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/internal/wording"
)

func (f *fixture) addPrice(model string, from *string, input float64) {
	require.NoError(f.t, f.Usage.EditPrices(f.t.Context(), func(prices *state.Prices) error {
		usage.AddPrice(prices, model, state.Price{From: from, Input: input, CacheRead: new(0.0)})
		return nil
	}))
}

// costBy has -1 for a group with no cost.
func (f *fixture) costBy(by string) map[string]float64 {
	costs := map[string]float64{}
	for _, group := range f.usage(by).Groups {
		if costs[*group.Key] = -1; group.Cost != nil {
			costs[*group.Key] = *group.Cost
		}
	}
	return costs
}

// spendAroundMidnight has a million tokens of input just before October, and two million just after.
func spendAroundMidnight(f *fixture, model string) {
	midnight := time.Date(2025, 10, 1, 0, 0, 0, 0, time.Local).UnixMilli()
	log := f.script("a")
	log.Now = midnight - 100
	spend(log, model, 1_000_000).Now = midnight
	spend(log, model, 2_000_000)
}

func TestANewPriceDoesNotRepriceThePast(t *testing.T) {
	t.Parallel()
	f := open(t)
	spendAroundMidnight(f, "m")
	assert.Equal(t, []usage.LeftOut{{Model: new("m"), Tokens: 12_300_000}}, f.usage("month").LeftOut)

	f.addPrice("m", nil, 2)
	assert.Equal(t, map[string]float64{"2025-09": 2, "2025-10": 4}, f.costBy("month"), "the first price covers the past")
	f.addPrice("m", nil, 2)
	prices, _ := f.Usage.Prices()
	assert.Len(t, prices.Of("m"), 1, "the same price again is no new one")
	f.addPrice("m", nil, 500)
	f.addPrice("m", nil, 50)
	prices, _ = f.Usage.Prices()
	assert.Len(t, prices.Of("m"), 2, "one of the same day is replaced")
	assert.Equal(t, map[string]float64{"a": 6}, f.costBy("conversation"))

	f.addPrice("m", new("2025-10-01"), 10)
	assert.Equal(t, map[string]float64{"a": 22}, f.costBy("conversation"))
	f.do(asked{Action: "delete", IDs: []string{"a"}, To: "permanent"})
	assert.Equal(t, map[string]float64{"2025-09-30": 2, "2025-10-01": 20}, f.costBy("day"), "the ledger is priced by day too")

	require.NoError(t, f.Usage.RemovePrice(t.Context(), "m", new("")))
	report := f.usage("month")
	assert.Equal(t, map[string]float64{"2025-09": -1, "2025-10": 20}, f.costBy("month"))
	assert.Equal(t, []any{"2025-09", 20.0, true}, []any{*report.Groups[0].Key, *report.Cost, report.Unpriced})
	assert.Equal(t, []usage.LeftOut{{Model: new("m"), Tokens: 4_100_000, Before: new("2025-10-01")}}, report.LeftOut)
	assert.Equal(t, "price-no-such-start", wording.Of(f.Usage.RemovePrice(t.Context(), "m", new(""))).Code)
}

func TestFrozenPricesGiveTheCostsThatTheyGave(t *testing.T) {
	t.Parallel()
	sum := sha256.Sum256(fmt.Append(nil, dshtest.Checksums(t, path.Dir(frozenPrices))))
	assert.Equal(t, "39441804f036cb53", fmt.Sprintf("%.8x", sum), "users have such files: add a new set, and leave these")
	f := open(t)
	spendAroundMidnight(f, "deepseek-chat")
	for file, want := range map[string]map[string]float64{
		frozenV1 + "/all/home/keeper/prices.json": {"2025-09": 4.3, "2025-10": 8.6},
		frozenPrices: {"2025-09": 4.3, "2025-10": 8.8},
	} {
		f.write(f.home.Keeper("prices.json"), f.read(file))
		prices, err := f.Usage.Prices()
		f.readsWhole(file, prices, err)
		assert.Equal(t, want, f.costBy("month"))
		f.addPrice("deepseek-chat", nil, 99)
		assert.Equal(t, want, f.costBy("month"))
		assert.Contains(t, f.read(f.home.Keeper("prices.json")), `"version": 2`)
	}
}

const frozenPrices = "testdata/stored/prices-v2/prices.json"

func TestFreezePrices(t *testing.T) {
	t.Parallel()
	out := os.Getenv("KEEPER_FREEZE")
	if out == "" {
		t.Skip("run by hand when the format changes")
	}
	f := thaw(t, "all")
	require.NoError(t, f.Usage.EditPrices(t.Context(), func(prices *state.Prices) error {
		usage.AddPrice(prices, "deepseek-chat", state.Price{From: new("2025-10-01"), Input: 1, Output: 4, CacheWrite: new(1.5)})
		return nil
	}))
	f.write(out+"/prices.json", f.read(f.home.Keeper("prices.json")))
}

func TestPricesAreReadAsPeopleEditThem(t *testing.T) {
	t.Parallel()
	f := open(t)
	spendAroundMidnight(f, "m")
	const old, newer = `"input":2,"output":0,"cacheRead":0`, `"input":10,"output":0,"cacheRead":0`
	for models, problem := range map[string]string{
		`"m":{"from":"2025/10/1",` + newer + `,"earlier":[{` + old + `}]}`:                            "",
		`"m ":{"from":"",` + old + `,"earlier":[{"from":"２０２５年10月1日",` + newer + `},{"input":null}]}`: "",
		`"m":{"from":"01/10/2025",` + newer + `}`:                                                     "price-bad-date",
		`"m":{"from":"2025-02-30",` + newer + `}`:                                                     "price-bad-date",
		`"m":{` + newer + `,"earlier":[{` + old + `}]}`:                                               "price-same-start",
		`"m":{"from":"2025-10-01",` + newer + `,"earlier":[{"input":2}]}`:                             "price-incomplete",
		`"m":{` + old + `},"m":{"from":"2025-10-01",` + newer + `}`:                                   "price-model-twice",
	} {
		f.write(f.home.Keeper("prices.json"), fmt.Sprintf(`{"version":2,"models":{%s}}`, models))
		if _, err := f.Usage.Prices(); problem == "" {
			assert.Equal(t, map[string]float64{"m": 22}, f.costBy("model"), models)
		} else {
			assert.Equal(t, problem, wording.Of(err).Cause.Code, models)
		}
	}
}
