package bridge

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSecondGenerationPausesAFreshAgentAndKeepsWhatIsNotCancelled(t *testing.T) {
	t.Parallel()
	f, ctx := startFake(t, "desktop"), t.Context()
	f.do(`[dsh.store('a'), dsh.queued.set('a', ['old', 'kept']), await dsh.resume('a'), void (dsh.before = dsh.resident.get('a').session)]`)
	f.do(`dsh.resident.get('a').status = 'running'`)
	_, err := f.Pause(ctx, "a")
	requireBusy(t, err, "a", "turn")
	f.do(`dsh.resident.get('a').status = 'idle'`)

	resume, err := f.Pause(ctx, "a")
	require.NoError(t, err)
	assert.Equal(t, "false", f.do(`dsh.before === dsh.resident.get('a').session`), "DSH keeps what the model has read by this object")
	assert.ElementsMatch(t, []string{"flush a", "release a", "flush a", "row added a", "begin maintenance"}, f.steps())
	f.do(`void dsh.resident.get('a').phase.abort.abort({kind: 'user'})`)
	_, err = f.Hold(ctx, []string{"a"})
	requireBusy(t, err, "a", "turn")

	marker := Marker{ID: "rewind-1", Text: "Taken back.", Format: 3, Surface: []int64{0, 1, 2, 3, 4}, Start: 3, End: 4, Cancels: []string{"old", "gone"}}
	requireRefused(t, f.Rewind(ctx, "a", marker), "bridge-log-changed")
	assert.Empty(t, f.steps())
	marker.Format = 4
	require.NoError(t, f.Rewind(ctx, "a", marker))
	assert.Equal(t, []string{"cancel old", "flush a"}, f.steps())
	resume()
	assert.Equal(t, []string{"end maintenance"}, f.steps())

	release, err := f.Hold(ctx, []string{"a"})
	require.NoError(t, err)
	release()
	assert.Equal(t, `["kept"]`, f.do(`dsh.queued.get('a')`))
	require.NoError(t, f.Rewind(ctx, "a", Marker{Cancels: []string{"kept"}}))
	assert.Equal(t, `[]`, f.do(`dsh.queued.get('a')`))
}
