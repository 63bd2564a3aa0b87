package usage

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/store/index"
)

func spent(slot, input int64, model string) index.Spending {
	return index.Spending{At: slot * index.Slot, Model: model, Tokens: index.Tokens{Input: input}}
}

func TestAMergeKeepsWhatALogLostAndNothingThatOnlyMoved(t *testing.T) {
	kept := spendings{spent(1, 10, "m"), spent(5, 100, "m")}
	for name, c := range map[string]struct{ log, want spendings }{
		"grown":                    {log: spendings{spent(1, 10, "m"), spent(5, 150, "m"), spent(9, 7, "m")}},
		"renamed":                  {log: spendings{spent(1, 10, "n"), spent(5, 150, "n")}},
		"dated later, and grown":   {log: spendings{spent(1, 10, "m"), spent(6, 130, "m")}},
		"dated far off, and grown": {log: spendings{spent(3, 10, "m"), spent(5, 100, "m"), spent(9, 7, "m")}},
		"cut short":                {spendings{spent(1, 10, "m"), spent(5, 40, "m")}, kept},
		"older copy, continued":    {spendings{spent(1, 10, "m"), spent(9, 500, "m")}, append(kept[:2:2], spent(9, 500, "m"))},
	} {
		if c.want == nil {
			c.want = c.log
		}
		merged := kept.merge(c.log)
		assert.Equal(t, c.want, merged, name)
		assert.Equal(t, c.want, merged.merge(c.log), name)
	}
}

func TestCopiesOfALogInAnyOrderAddUpToTheLongest(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		var log []index.Spending
		for slot := int64(0); len(log) < 12; slot += random.Int64N(3) {
			log = append(log, spent(slot, 1+random.Int64N(4), []string{"m", "n"}[random.IntN(2)]))
		}
		var kept account
		longest := 0
		for range 6 {
			length := random.IntN(len(log) + 1)
			kept, longest = kept.merged(tidy(log[:length]), 1, 2), max(longest, length)
			require.ElementsMatch(t, tidy(log[:longest]), kept.Spent)
		}
	}
}
