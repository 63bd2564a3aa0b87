package bridge

import (
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/wording"
)

func TestSecondGenerationChanges(t *testing.T) {
	t.Parallel()
	f, ctx := startFake(t, "desktop"), t.Context()
	assert.Equal(t, "desktop", f.Profile)
	assert.Len(t, f.Can, len(Capabilities))
	for _, capability := range Capabilities {
		assert.True(t, f.Can[capability], capability)
		requireReason(t, capability.Missing(), "bridge-cannot-"+string(capability))
	}
	f.do(`[dsh.store('a'), dsh.store('b'), dsh.registry.workspaces[1].sessionIds.push('a')]`)

	require.NoError(t, f.Attach(ctx, "b", "here", ""))
	require.NoError(t, f.Attach(ctx, "a", "here", "b"))
	assert.Equal(t, []string{"attach b here", "detach a there", "attach a here"}, f.steps())
	assert.Equal(t, `["a","b"]`, f.do("dsh.registry.workspaces[0].sessionIds"))

	require.NoError(t, f.Archive(ctx, "b"))
	require.NoError(t, f.Unarchive(ctx, "b"))
	require.NoError(t, f.Archive(ctx, "a"))
	requireRefused(t, f.Pin(ctx, "a"), "bridge-refused")
	require.NoError(t, f.Pin(ctx, "b"))
	assert.Equal(t, []string{"archive b", "unarchive b", "archive a", "pin b"}, f.steps())

	require.NoError(t, f.RebuildCache(ctx, []string{"a", "absent", "b"}))
	require.NoError(t, f.DropCache(ctx, []string{"a"}))
	assert.Equal(t, `[["b","0 2"]]`, f.do("[...dsh.cache]"))

	require.NoError(t, f.Forget(ctx, "a"))
	require.NoError(t, f.Refresh(ctx, []string{"b"}, []string{"c"}))
	assert.Equal(t, []string{"row removed a", "detach a here", "unarchive a", "row removed c", "row added b"}, f.steps())
	require.NoError(t, f.Forget(ctx, "b"))
	assert.Equal(t, []string{"row removed b", "detach b here", "unpin b"}, f.steps())

	require.NoError(t, f.Attach(ctx, "b", "here", ""))
	f.do(`void (dsh.registry.workspaces[0].detachSession = () => Promise.reject(new Error('disk full')))`)
	requireUnavailable(t, f.Forget(ctx, "b"), "bridge-interrupted")
}

func TestSecondGenerationHolds(t *testing.T) {
	t.Parallel()
	f, ctx := startFake(t, "web"), t.Context()
	f.do(`[dsh.store('parent'), dsh.store('child', {origin: 'subagent', parentSession: 'parent'}),
		dsh.store('fork', {parentSession: 'parent'}), dsh.store('cold'), dsh.store('odd')]`)
	f.do(`Promise.all([dsh.resume('parent'), dsh.resume('child'), dsh.resume('fork'), dsh.resume('odd', 'renamed')])`)

	f.do(`dsh.activity.cold = ['schedule', 'daydream']`)
	_, err := f.Hold(ctx, []string{"parent", "cold"})
	requireBusy(t, err, "cold", "schedule", "daydream")
	assert.Regexp(t, "定时任务.*daydream", wording.Of(err).In(wording.Chinese))
	f.do(`[dsh.activity = {}, dsh.resident.get('child').status = 'running']`)
	_, err = f.Hold(ctx, []string{"parent"})
	requireBusy(t, err, "parent", "subagent")
	f.do(`dsh.resident.get('child').status = 'idle'`)
	_, err = f.Hold(ctx, []string{"parent", "odd"})
	requireUnavailable(t, err, "bridge-not-released")
	assert.Empty(t, f.steps())

	release, err := f.Hold(ctx, []string{"parent", "cold", "absent"})
	require.NoError(t, err)
	assert.Equal(t, []string{"release child", "release parent"}, f.steps())
	assert.Equal(t, `"session/writer-held"`, f.do(`dsh.resume('child').catch((error) => error.message)`))
	assert.Equal(t, `["child","cold","fork","odd","parent"]`, f.do("[...dsh.writers].sort()"))
	release()
	assert.Equal(t, `["fork","odd"]`, f.do("[...dsh.writers].sort()"))
	assert.Equal(t, []string{"row added parent", "row added child"}, f.steps())

	// Another process has this one's lease. What was taken before the failure is given back.
	f.do(`void dsh.writers.add('cold')`)
	_, err = f.Hold(ctx, []string{"cold", "parent"})
	requireUnavailable(t, err, "bridge-not-held")
	eventually(t, "the partial hold to end", func() bool { return f.do("dsh.writers.has('parent')") == "false" })
}

func TestAMissingCapabilityIsNamedAndTakesNoOther(t *testing.T) {
	t.Parallel()
	f, ctx := startFake(t, "web"), t.Context()
	f.do(`[dsh.store('a'), delete dsh.registry.unarchiveSession, delete dsh.registry.setState,
		delete dsh.services.sessionPersistence.open]`)
	can := awaitBridge(t, f.home).Can
	assert.Equal(t, []bool{false, false, false, true}, []bool{can[CanUnarchive], can[CanForget], can[CanHold], can[CanArchive]})

	require.NoError(t, f.Archive(ctx, "a"))
	requireUnavailable(t, f.Unarchive(ctx, "a"), "bridge-cannot-unarchive")
	requireUnavailable(t, f.Forget(ctx, "a"), "bridge-cannot-forget")
	_, err := f.Hold(ctx, []string{"a"})
	requireUnavailable(t, err, "bridge-cannot-hold")
	assert.Equal(t, []string{"archive a"}, f.steps())
}

func TestSecondGenerationEvents(t *testing.T) {
	t.Parallel()
	f := startFake(t, "desktop")
	f.do(`[dsh.store('a'), dsh.store('b'), await dsh.resume('a')]`)
	heard := listen(t, f.home)
	heard.take(t, Connected, "")

	for kind, asking := range map[string]string{
		Approval:   `'bash', 'approval/request', {callId: 'approval', toolName: 'bash'}`,
		Question:   `'ask_user_question', 'user-questions/request', {questions: [{}]}`,
		PlanReview: `'exit_plan_mode', 'user-questions/request', {questions: [{intent: {kind: 'plan-review'}}]}`,
	} {
		f.do(`dsh.ask('a', %q, %s)`, kind, asking)
		assert.Equal(t, kind, heard.take(t, kind, "a").Call)
		assert.Equal(t, `"the user's"`, f.do(`(dsh.answers.get('a')("the user's"), dsh.asked)`))
		assert.Equal(t, kind, heard.take(t, Resolved, "a").Call)
	}

	// Events of a shape that the plugin does not expect would end this process, were they not caught.
	f.do(`[dsh.append('a', 'turn/end'), dsh.append('a', 'tool/call'), dsh.ctx.emit('agent/status'), dsh.ctx.emit('domain/changed')]`)
	f.do(`dsh.append('a', 'turn/end', {turn: 7, reason: {kind: 'error', error: {message: 'x'.repeat(1e6)}}})`)
	ended := heard.take(t, TurnEnded, "a")
	assert.Equal(t, []any{7, "error", 500}, []any{ended.Turn, ended.Outcome, len(ended.Message)})

	f.do(`dsh.jobListeners.forEach((hear) => [hear({type: 'output', owner: 'a'}), hear({type: 'settled', job: {owner: 'b'}})])`)
	heard.take(t, Activity, "b")

	require.NoError(t, f.Archive(t.Context(), "a"))
	f.do(`dsh.registry.archiveSession('b')`)
	heard.take(t, ArchivedInDSH, "b")
	assert.Empty(t, heard.kinds())
}

func TestAKeeperThatStopsReadingIsCutOff(t *testing.T) {
	t.Parallel()
	f := startFake(t, "web")
	stream, err := f.at.post(t.Context(), "events", nil)
	require.NoError(t, err)
	defer func() { _ = stream.Close() }()

	const flood = 64 << 20
	f.do(`void Array.from({length: %d}, () => dsh.ctx.emit('session/created', {id: 'x'.repeat(1024)}))`, flood>>10)
	received, _ := io.Copy(io.Discard, stream)
	assert.Less(t, received, int64(flood/2))
	require.NoError(t, f.Check(t.Context()))
}
