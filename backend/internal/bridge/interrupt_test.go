package bridge

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/testkit/dshtest"
)

func TestRejectAndStopBesideARealPage(t *testing.T) {
	t.Parallel()
	browser := startBrowser(t)
	b, ctx := startBridged(t), t.Context()
	heard, id := listen(t, b.home), b.converse("Tidy the shed")
	browser.do(`void await page.goto(%q)`, b.URL()+"/#keeper-open="+id)
	const allow = `page.getByRole('button', {name: 'Allow once'})`
	touch := func(name string) dshtest.Reply { return dshtest.Approval("touch " + name) }
	ask := func(replies ...dshtest.Reply) Event {
		b.Model().Next(replies...)
		b.Prompt(id, "Go on")
		browser.do(`expect(%s).toBeEnabled()`, allow)
		return heard.take(t, Approval, id)
	}
	outcomesOf := func(wait Event) (outcomes []any) {
		for _, event := range b.History(id) {
			if event.Type == "approval/decided" && event.Data["id"] == wait.Wait {
				outcomes = append(outcomes, event.Data["outcome"])
			}
		}
		return outcomes
	}

	first := ask(touch("first"), touch("second"), dshtest.Text("Only the second ran."))
	assert.Contains(t, first.Arguments, "touch first")
	assert.Contains(t, first.Reason, "The test wants an approval request.")
	assert.Equal(t, map[string]string{id: Approval}, awaitBridge(t, b.home).Waiting)
	require.NoError(t, b.Reject(ctx, first.Wait))
	assert.Equal(t, []any{"rejected"}, outcomesOf(first))
	second := heard.take(t, Approval, id)
	requireRefused(t, b.Reject(ctx, first.Wait), "wait-rejected")
	requireRefused(t, b.StopTurn(ctx, id, first.Wait), "wait-rejected")
	assert.Empty(t, outcomesOf(second))
	assert.Contains(t, b.Model().Requests()[2].Body, "the user rejected")
	// Were the first prompt still up, this would answer that one.
	browser.do(`%s.click()`, allow)
	browser.do(`expect(page.getByText('Only the second ran.')).toBeVisible()`)
	requireRefused(t, b.Reject(ctx, second.Wait), "wait-allowed")
	assert.NoFileExists(t, filepath.Join(b.project, "first"))
	assert.FileExists(t, filepath.Join(b.project, "second"))

	// Whoever wins, DSH decides once, Keeper reports that decision, and no prompt is left.
	for _, delay := range []time.Duration{0, 100 * time.Millisecond, 145 * time.Millisecond, 250 * time.Millisecond} {
		b.WaitIdle(id)
		wait, rejected := ask(touch(delay.String())), make(chan error)
		browser.do(`%s.evaluate((button, delay) => void setTimeout(() => button.click(), delay), %d)`, allow, delay.Milliseconds())
		go func() { rejected <- b.Reject(ctx, wait.Wait) }()
		err := <-rejected
		b.WaitIdle(id)
		t.Logf("Allow %v after Reject: %v", delay, outcomesOf(wait))
		if ran := filepath.Join(b.project, delay.String()); err == nil {
			assert.Equal(t, []any{"rejected"}, outcomesOf(wait))
			assert.NoFileExists(t, ran)
		} else {
			requireRefused(t, err, "wait-allowed")
			assert.Equal(t, []any{"allowed-once"}, outcomesOf(wait))
			assert.FileExists(t, ran)
		}
		browser.do(`expect(%s).toHaveCount(0)`, allow)
	}

	require.NoError(t, b.Reject(ctx, ask(touch("last"), dshtest.Text("Left alone.")).Wait))
	browser.do(`expect(page.getByText('Left alone.')).toBeVisible()`)
	browser.do(`[await expect(%s).toHaveCount(0), await expect(page.locator('textarea')).toBeEditable()]`, allow)
	browser.do(`void await page.screenshot({path: %q})`, filepath.Join(t.ArtifactDir(), "rejected.png"))

	b.WaitIdle(id)
	stopped := ask(touch("stopped"))
	b.Prompt(id, "Queued meanwhile")
	require.NoError(t, b.StopTurn(ctx, id, stopped.Wait))
	assert.Equal(t, []any{"cancelled"}, outcomesOf(stopped))
	browser.do(`[await expect(%s).toHaveCount(0), await expect(page.getByText('Queued meanwhile')).toBeVisible()]`, allow)
	requireRefused(t, b.StopTurn(ctx, id, ""), "stop-idle")
	assert.Equal(t, "[]", browser.do(`problems`))
}

func TestRejectAndStopReachSubagentsAndNestedCalls(t *testing.T) {
	t.Parallel()
	b, ctx := startBridged(t), t.Context()
	waitOf := func(session string) (wait Event) {
		t.Helper()
		eventually(t, "a wait", func() bool {
			waits, err := b.Waits(ctx)
			require.NoError(t, err)
			at := slices.IndexFunc(waits, func(wait Event) bool { return wait.Parent == session || wait.Session == session })
			if at >= 0 {
				wait = waits[at]
			}
			return at >= 0
		})
		return wait
	}

	parent := b.begin("Delegate", dshtest.Subagent("Do the part"), dshtest.Approval("true"))
	b.Model().Next(dshtest.Approval("false"))
	require.NoError(t, b.Reject(ctx, waitOf(parent).Wait))
	wait := waitOf(parent)
	assert.Contains(t, wait.Arguments, `"false"`)
	requireRefused(t, b.StopTurn(ctx, "another", wait.Wait), "wait-over")
	require.NoError(t, b.StopTurn(ctx, parent, wait.Wait))
	assert.Empty(t, awaitBridge(t, b.home).Resident[parent])

	// A background subagent outlives its parent's turn, and wakes the parent when it ends.
	hang, release := dshtest.Hang(dshtest.Text("Too late."))
	defer release()
	background := dshtest.ToolCall("subagent", object{"description": "Apart", "prompt": "Work apart", "run_in_background": true})
	owner := b.begin("In the background", background, hang, hang)
	b.Model().Next(hang)
	require.NoError(t, b.StopTurn(ctx, owner, ""))
	assert.Empty(t, awaitBridge(t, b.home).Resident[owner])
	release()
	b.converse("Use up the reply")

	coding := b.CreateSession(dshtest.NewSession{WorkspaceID: b.workspace, Preset: "code"})
	code := `await tools.bash({command: 'echo nested', description: 'Nested', sandbox_permissions: 'danger-full-access', justification: 'Why not'})`
	b.Model().Next(dshtest.ToolCall("run_code", object{"code": code, "description": "Run it"}))
	b.Prompt(coding, "In code")
	wait = waitOf(coding)
	assert.Equal(t, "bash", wait.Tool)
	assert.Contains(t, wait.Arguments, `"command":"echo nested"`)
	require.NoError(t, b.Reject(ctx, wait.Wait))
}

func TestAStopBeforeTheModelAnswersEndsTheTurnInTheLog(t *testing.T) {
	t.Parallel()
	b := startBridged(t)
	hang, release := dshtest.Hang(dshtest.Text("Too late."))
	defer release()
	id := b.begin("Think", hang)

	require.NoError(t, b.StopTurn(t.Context(), id, ""))
	var ends []any
	for _, event := range b.History(id) {
		if event.Type == "turn/end" {
			ends = append(ends, event.Data["reason"])
		}
	}
	assert.Equal(t, []any{object{"kind": "aborted", "reason": object{"kind": "user"}}}, ends)
}

func TestSecondGenerationRejectsAndStops(t *testing.T) {
	t.Parallel()
	f, ctx := startFake(t, "desktop"), t.Context()
	f.do(`[dsh.store('a'), dsh.store('child', {origin: 'subagent', parentSession: 'a'}), dsh.store('fork', {parentSession: 'a'})]`)
	f.do(`Promise.all(['a', 'child', 'fork'].map((id) => dsh.resume(id).then(() => dsh.approvals.beginTurn(id))))`)
	heard := listen(t, f.home)
	heard.take(t, Connected, "")
	ask := func(session, call, shape string) Event {
		f.do(`void dsh.approvals.request(%q, %q, 'Why', %s)`, session, call, shape)
		return heard.take(t, Approval, session)
	}

	f.do(`dsh.append('child', 'tool/ptc-dispatch-start', {subCallId: 'nested', arguments: {file_path: 'a.txt', content: 'x'.repeat(3e6)}})`)
	nested := ask("child", "nested", "undefined")
	assert.True(t, strings.HasPrefix(nested.Arguments, `{"file_path":"a.txt"`))
	assert.Less(t, len(nested.Arguments), 1<<17)
	require.NoError(t, f.Reject(ctx, nested.Wait))
	assert.Equal(t, []string{"rejected nested"}, f.steps())
	assert.Equal(t, "0", f.do(`dsh.answers.size`), "the page's prompt is gone")

	// One call may ask twice.
	again := ask("child", "nested", "undefined")
	requireRefused(t, f.Reject(ctx, nested.Wait), "wait-rejected")
	f.do(`dsh.answers.get('child')('allowed-once')`)
	requireRefused(t, f.Reject(ctx, again.Wait), "wait-allowed")
	assert.Equal(t, []string{"allowed-once nested"}, f.steps())

	// Keeper leaves alone a request whose prompt it could not take down.
	frozen := ask("a", "frozen", "Object.freeze")
	assert.False(t, frozen.Rejectable)
	requireRefused(t, f.Reject(ctx, frozen.Wait), "wait-not-rejectable")
	f.do(`dsh.answers.get('a')('rejected')`)
	assert.Equal(t, []string{"rejected frozen"}, f.steps())

	// An answerer that takes the withdrawal for consent must not turn a Reject into a grant.
	f.do(`void dsh.ctx.events._hooks['approval/request'].splice(-1, 0, {ctx: dsh.ctx, callback: ({signal}) =>
		new Promise((answer) => signal.addEventListener('abort', () => answer('allowed-once')))})`)
	require.NoError(t, f.Reject(ctx, ask("a", "lenient", "undefined").Wait))
	assert.Equal(t, []string{"rejected lenient"}, f.steps())

	f.do(`[dsh.queued.get('a').push('typed'), dsh.ask('a', 'q', 'computer', 'user-questions/request', {questions: [{question: 'Use the camera?'}]})]`)
	question := heard.take(t, Question, "a")
	assert.JSONEq(t, `{"questions":[{"question":"Use the camera?"}]}`, question.Arguments)
	requireRefused(t, f.Reject(ctx, question.Wait), "wait-not-rejectable")
	require.NoError(t, f.StopTurn(ctx, "a", question.Wait))
	assert.Equal(t, []string{"stopped a user", "stopped child user", "flush a", "flush child"}, f.steps())
	requireRefused(t, f.StopTurn(ctx, "a", ""), "stop-idle")
	requireRefused(t, f.Reject(ctx, ""), "bridge-bad-request")
}
