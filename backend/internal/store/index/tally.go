package index

import (
	"slices"
	"strings"
	"time"
)

// Slot is how long a Spending lasts: short enough that none spans midnight, in any time zone.
const Slot = int64(15 * time.Minute / time.Millisecond)

// Tokens are counted as DSH reports them: Input leaves out what was read from the cache or written to it.
type Tokens struct {
	Input      int64 `json:"input,omitempty"`
	Output     int64 `json:"output,omitempty"`
	CacheRead  int64 `json:"cacheRead,omitempty"`
	CacheWrite int64 `json:"cacheWrite,omitempty"`
}

// Total is all of them together.
func (t *Tokens) Total() int64 { return t.Input + t.Output + t.CacheRead + t.CacheWrite }

// Add adds more to them.
func (t *Tokens) Add(more Tokens) {
	t.Input += more.Input
	t.Output += more.Output
	t.CacheRead += more.CacheRead
	t.CacheWrite += more.CacheWrite
}

// Spending is what one model used in the quarter of an hour that starts At.
type Spending struct {
	At    int64  `json:"at"`
	Model string `json:"model"`
	Tokens
}

type tally struct {
	spent []Spending
	// model is the one that was last asked.
	model string
	// streamed is what the step's stream reported. Its message repeats that, unless the step is cut short.
	streamed Spending
}

// Spent gives the log's own tokens, without those that it inherited.
func (t *tally) Spent() []Spending {
	if t.streamed.Tokens == (Tokens{}) {
		return t.spent
	}
	return append(slices.Clip(t.spent), t.streamed)
}

func (t *tally) setModel(model string) {
	if model != "" && model != t.model {
		t.model = strings.Clone(model)
	}
}

func (t *tally) add(next Spending) {
	if next.Tokens == (Tokens{}) {
		return
	}
	for i := len(t.spent) - 1; i >= 0 && t.spent[i].At == next.At; i-- {
		if t.spent[i].Model == next.Model {
			t.spent[i].Add(next.Tokens)
			return
		}
	}
	next.Model = strings.Clone(next.Model)
	t.spent = append(t.spent, next)
}

func (t *tally) endStep() {
	t.add(t.streamed)
	t.streamed = Spending{}
}
