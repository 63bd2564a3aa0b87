package keeper_test

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/testkit/dshtest"
)

func TestABatchThroughTheBridgeReportsEachItemStopsAtTheNextAndListsTheHomeSeldom(t *testing.T) {
	t.Parallel()
	ids := []string{"a", "b", "c", "d", "e", "f"}
	var talks []talk
	for _, id := range ids {
		talks = append(talks, talk{ID: id, Ungrouped: true})
	}
	f := open(t, talks...)
	f.do(to("bin", remove(ids...)))
	dsh := f.startSecondGeneration(ids...)

	dsh.Do(`void (dsh.lists = 0, ((controller, list) => controller.list = (...given) => (dsh.lists++, list(...given)))(` +
		`dsh.services.sessionController, dsh.services.sessionController.list))`)
	dsh.Do(`void (dsh.shown = [], dsh.ctx.on('api-session/added', (row) => dsh.shown.push(row.sessionId)))`)
	f.do(restore(ids...))
	assert.JSONEq(t, `["a","b","c","d","e","f"]`, dsh.Do(`dsh.shown.toSorted()`))
	assert.Equal(t, "true", dsh.Do(`dsh.lists < 6`), dsh.Do(`dsh.lists`))

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	plan, err := f.Apply(ctx, asked{Action: "archive", IDs: ids}, func(done, total int) {
		if assert.Equal(t, len(ids), total); done == 2 {
			cancel()
		}
	})
	require.NoError(t, err)
	const cancelled = "skipped: cancelled"
	assert.Equal(t, outcomes{"a": "done", "b": "done", "c": cancelled, "d": cancelled, "e": cancelled, "f": cancelled}, outcomesOf(plan.Items))

	plan, err = f.Apply(t.Context(), asked{Action: "archive", IDs: ids[2:5]}, func(done, _ int) {
		if done == 2 {
			dshtest.FakeHost(t, f.home.Dir)
		}
	})
	require.NoError(t, err)
	const waiting = "queued: queued-second-dsh"
	assert.Equal(t, outcomes{"c": "done", "d": waiting, "e": waiting}, outcomesOf(plan.Items))
}

func TestAnImportThroughTheBridgeReportsItsProgress(t *testing.T) {
	t.Parallel()
	ids := []string{"a", "b", "c"}
	f := open(t, talk{ID: "a", Ungrouped: true}, talk{ID: "b", Ungrouped: true}, talk{ID: "c", Ungrouped: true})
	zip := f.export(ids...)
	f.do(to("bin", remove(ids...)))
	f.startBridgedDSH()

	var reported []int
	plan, err := f.Apply(t.Context(), importOf(zip), func(done, total int) {
		assert.Equal(t, len(ids), total)
		reported = append(reported, done)
	})
	require.NoError(t, err)
	const imported = "done: import-into"
	assert.Equal(t, outcomes{"a": imported, "b": imported, "c": imported}, outcomesOf(plan.Items))
	assert.Equal(t, []int{0, 1, 2, 3}, slices.Compact(reported))
}
