package keeper_test

import (
	"encoding/csv"
	"math"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/capability/usage"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/internal/testkit/logscript"
	"dsh-keeper/backend/internal/wording"
)

func (f *fixture) usage(by string) usage.Report {
	f.t.Helper()
	usage, err := f.Usage.Report(f.t.Context(), usage.Request{By: by})
	require.NoError(f.t, err)
	return usage
}

// inputBy gives each group's input tokens by its key.
func (f *fixture) inputBy(by string) map[string]int64 {
	f.t.Helper()
	inputs := map[string]int64{}
	for _, group := range f.usage(by).Groups {
		key := "none"
		if group.Key != nil {
			key = *group.Key
		}
		inputs[key] = group.Input
	}
	return inputs
}

// spend adds a turn that used this much input, a tenth of it as output, and three times as much from the cache.
func spend(log *logscript.Log, model string, input int) *logscript.Log {
	return log.Turn("go").Event("assistant/message", logscript.Object{
		"message": logscript.Object{"source": logscript.Object{"model": model}},
		"usage":   logscript.Object{"inputTokens": input, "outputTokens": input / 10, "cacheReadTokens": 3 * input},
	}).End("completed")
}

func TestUsageAgreesWithWhatDSHCounted(t *testing.T) {
	t.Parallel()
	f := openHome(t, dshtest.CopyShared(t, "homes/dsh-0.1.0-rc.8/home"))
	want := map[string]int64{}
	for id, record := range gjson.Get(f.read(f.home.CacheFile()), "tables.sessions").Map() {
		if input := record.Get("rows.tokenUsage.val.totals.uncachedInputTokens").Int(); input > 0 {
			want[id] = input
		}
	}
	// DSH counts a subagent apart, counts what a fork inherited, and leaves out compaction. Each request here took 120.
	const subagent = "aa75c255-403b-4163-9f0e-69b753b35046"
	want["session-10cb45ad-db26-4bc9-9f2c-d45df28003ed"] += want[subagent]
	delete(want, subagent)
	want["session-3049f562-a706-4a47-ac7a-2c484d17896f"] -= 2 * 120
	want["session-dd5c29e4-42c1-4a3e-bb85-113583277efc"] += 120
	assert.Equal(t, want, f.inputBy("conversation"))
	assert.Equal(t, map[string]int64{"deepseek-v4-flash": 8640}, f.inputBy("model"))
	assert.Equal(t, usage.Tokens{Input: 8640, Output: 1440}, f.usage("day").Total)
}

func TestEachRequestCountsOnce(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "parent"}, talk{ID: "sub", Owner: "parent"}, talk{ID: "subsub", Owner: "sub"})
	spend(spend(f.script("rewound"), "m", 1), "m", 10).Rewind(2)
	spend(spend(f.script("fork"), "m", 1).Event("session/end-seed", logscript.Object{"inherited": true}), "m", 10)
	spend(spend(f.script("resumed"), "m", 1).Event("session/end-seed", logscript.Object{}), "m", 10)
	chunk := logscript.Object{"chunk": logscript.Object{"type": "usage", "usage": logscript.Object{"inputTokens": 1}}}
	spend(f.script("retried").Event("assistant/attempt", logscript.Object{"stream": []any{chunk}}), "m", 10)
	spend(f.script("again").Event("assistant/chunk", chunk).Event("llm/retry", nil), "m", 10)
	spend(f.script("cut").Event("assistant/chunk", chunk).Event("step/end", nil), "m", 10)
	assert.Equal(t, map[string]int64{"parent": 2700, "rewound": 11, "fork": 10, "resumed": 11, "retried": 11, "again": 11, "cut": 11}, f.inputBy("conversation"))
	assert.Equal(t, map[string]int64{"project": 2700, "none": 65}, f.inputBy("workspace"))
}

func TestUsageByLocalDayWithPrices(t *testing.T) {
	t.Parallel()
	f := open(t)
	midnight := time.Date(2026, 10, 2, 0, 0, 0, 0, time.Local).UnixMilli()
	log := f.script("a")
	log.Now = midnight - 100
	spend(log, "large", 1_000_000).Now = midnight
	spend(spend(log, "large", 2_000_000), "small", 10)
	assert.Equal(t, map[string]int64{"2026-10-01": 1_000_000, "2026-10-02": 2_000_010}, f.inputBy("day"))
	assert.Equal(t, usage.Rating{CacheHitRate: new(0.75), Unpriced: true}, f.usage("day").Rating)

	setPrice := func(price state.Price) error {
		return f.Usage.EditPrices(t.Context(), func(prices *state.Prices) error { prices.Put("large", []state.Price{price}); return nil })
	}
	require.NoError(t, setPrice(state.Price{Input: 2, Output: 8}))
	assert.Equal(t, new(6+2.4+18), f.usage("day").Cost, "cached input with no price of its own costs as input")
	require.NoError(t, setPrice(state.Price{Input: 2, Output: 8, CacheRead: new(0.5)}))
	for _, bad := range []float64{-1, math.NaN(), math.Inf(1)} {
		assert.Equal(t, "price-bad", wording.Of(setPrice(state.Price{Output: bad})).Code)
	}
	first, err := f.Usage.Report(t.Context(), usage.Request{By: "model", Until: midnight})
	require.NoError(t, err)
	assert.Equal(t, usage.Rating{CacheHitRate: new(0.75), Cost: new(2 + 0.8 + 1.5)}, first.Rating)
	second, err := f.Usage.Report(t.Context(), usage.Request{By: "model", Since: midnight})
	require.NoError(t, err)
	assert.Equal(t, usage.Rating{CacheHitRate: new(0.75), Cost: new(4 + 1.6 + 3), Unpriced: true}, second.Rating)

	f.write(f.home.Keeper("prices.json"), "{ cut")
	assert.Len(t, f.usage("day").Coverage.Problems, 1)
	require.Error(t, setPrice(state.Price{}))
	assert.Equal(t, "{ cut", f.read(f.home.Keeper("prices.json")))
}

func TestUsageCSVIsTextInASpreadsheet(t *testing.T) {
	t.Parallel()
	f := openSpec(t, sample.Spec{Workspaces: []string{"small", "=big"}, Conversations: []talk{
		{ID: "a", Title: "=SUM(A1), \"销售\"\n@x"}, {ID: "b", Folder: "=big", Title: "1-2"}, {ID: "sub", Owner: "b", Folder: "=big", Snapshots: 9},
	}})
	read := func(text string) [][]string {
		text, marked := strings.CutPrefix(text, "\uFEFF")
		require.True(t, marked)
		rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
		require.NoError(t, err)
		return rows
	}
	var tokens, disk strings.Builder
	usage := f.usage("conversation")
	require.NoError(t, usage.WriteCSV(&tokens, "zh-CN"))
	rows := read(tokens.String())
	assert.Equal(t, "对话", rows[0][0])
	assert.Equal(t, [][]string{
		{"'1-2", "b", "1800", "300", "0", "0", "0.0000", "", "", "未设置价格"}, {`'=SUM(A1), "销售" @x`, "a", "900", "150", "0", "0", "0.0000", "", "", "未设置价格"},
	}, rows[1:])

	require.NoError(t, usage.WriteDiskCSV(&disk, "en"))
	assert.Equal(t, []string{"'=big", filepath.Clean(f.folder("=big")), "1"}, read(disk.String())[1][:3])
	assert.Equal(t, f.row("b").Bytes+f.row("sub").Bytes, usage.Disk[0].Bytes)
}
