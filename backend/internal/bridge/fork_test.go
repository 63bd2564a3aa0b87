package bridge

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheSecondGenerationForksJustBeforeTheRewind(t *testing.T) {
	t.Parallel()
	f := startFake(t, "desktop")
	const (
		turn   = `{type: 'turn/start'}, {type: 'user/message', surfaceOp: 'append'}, {type: 'turn/end'}, `
		marker = `{type: 'user/message', time: 5000, data: {id: 'rewind-1'}, surfaceOp: {op: 'replace'}}`
	)
	for before, atSeq := range map[string]string{
		``:                                  "2",
		`{type: 'agent/inbox/spliced'}, `:   "3",
		`{type: 'plan/mode', time: 5000}, `: "2",
		`{type: 'plan/mode', time: 1000}, `: "3",
		`{type: 'turn/start'}, `:            "2",
	} {
		f.do(`[dsh.store('old', {}), dsh.stored.set('old', [%s].map((event, seq) => ({data: {}, seq, ...event})))]`, turn+before+marker)
		f.steps()
		id, err := f.Fork(t.Context(), "old", "rewind-1", "Old (1)")
		require.NoError(t, err)
		assert.Equal(t, "forked", id)
		assert.Subset(t, f.steps(), []string{`fork {"sessionId":"old","atSeq":` + atSeq + `}`, `rename {"sessionId":"forked","title":"Old (1)"}`}, before)
	}
	_, err := f.Fork(t.Context(), "old", "rewind-2", "")
	requireRefused(t, err, "bridge-log-changed")
	assert.Empty(t, f.steps())
}
