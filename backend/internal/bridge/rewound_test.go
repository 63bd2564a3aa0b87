package bridge

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/testkit/dshtest"
)

// struckRows gives the text of each row of the chat that is both faded and struck through.
const struckRows = `page.locator('[data-chat-flow-key]').evaluateAll((rows) => rows.filter((row) => {
	const {opacity, textDecorationLine} = getComputedStyle(row)
	return opacity < 1 && textDecorationLine === 'line-through'
}).map((row) => %s))`

func TestRewoundRowsInARealDSH(t *testing.T) {
	t.Parallel()
	browser := startBrowser(t)
	b, ctx := startBridged(t), t.Context()
	other := b.converse("Plan the garden")
	b.Say(other, "Add beans")
	id := b.converse("Sort the invoices", dshtest.Text("They are sorted."))
	b.Model().Next(dshtest.ToolCall("write", object{"file_path": "total.txt", "content": "12"}), dshtest.Text("Wrote the total:\n\n- `total.txt`\n\n```\n12\n```"))
	b.Say(id, "Add them up")
	b.Model().Next(dshtest.Text("Sent."))
	b.Say(id, "Send them")
	b.Model().Next(dshtest.Failure("The model is away."))
	b.Say(id, "Delete them")
	struck := func(kinds string) {
		t.Helper()
		browser.do(`expect.poll(async () => (await `+struckRows+`).join(' ')).toBe(%q)`, "row.dataset.chatFlowKind", kinds)
	}
	open := func(id, text string) {
		t.Helper()
		_, err := b.Open(ctx, id)
		require.NoError(t, err)
		browser.do(`expect(page.getByText(%q, {exact: true})).toBeVisible()`, text)
	}

	require.NoError(t, b.Rewind(ctx, id, b.marker(t, id, "Add them up", "Send them")))
	release, err := b.Hold(ctx, []string{id})
	require.NoError(t, err)
	release()
	browser.do(`[await page.setViewportSize({width: 1100, height: 1100}), void await page.goto(%q)]`, b.URL()+"/#keeper-open="+id)
	const withdrawn = "user tool-call assistant-step turn-tail"
	struck(withdrawn)

	require.NoError(t, b.Rewind(ctx, id, b.marker(t, id, "Delete them", "")))
	b.Say(id, "File them instead")
	browser.do(`expect(page.getByText('File them instead')).toBeVisible()`)
	struck(withdrawn + " user turn-error turn-tail")
	texts := browser.do(struckRows, "row.textContent")
	assert.Regexp(t, "Add them up.*Wrote the total.*Delete them", texts)
	assert.NotRegexp(t, "Sort the|Send them|Sent|File them", texts)
	browser.do(`void await page.screenshot({path: %q})`, filepath.Join(t.ArtifactDir(), "rewound.png"))
	browser.do(`page.emulateMedia({colorScheme: 'dark'})`)
	browser.do(`void await page.screenshot({path: %q, animations: 'disabled'})`, filepath.Join(t.ArtifactDir(), "dark.png"))

	open(other, "Add beans")
	struck("")
	open(id, "Send them")
	struck(withdrawn + " user turn-error turn-tail")
	assert.Equal(t, "[]", browser.do("problems"))
}

func TestRewoundRowsOfOtherMarkers(t *testing.T) {
	t.Parallel()
	f := startFake(t, "web")
	rowsAfter := func(id string, first, last int) string {
		f.do(`dsh.resident.get('a').session.append('user/message', {id: %q, source: {kind: 'user'}},
			{surfaceOp: {op: 'replace', startSeq: %d, endSeq: %d}})`, id, first, last)
		_, answer := askAsPage(t, f.url, "rewound-rows", pageRequest("rewound-rows", `{"id":"a"}`), asOwner)
		return answer.Get("result.value").Raw
	}
	f.do(`[dsh.store('a'), await dsh.resume('a')]`)
	assert.Equal(t, `[]`, rowsAfter("a-summary", 3, 4), "a compaction is no rewind")
	assert.Equal(t, `["13:input-messagemessage-3"]`, rowsAfter("rewind-7c9e6679-5-abc", 5, 5))
	assert.Equal(t, `["13:input-messagemessage-1","13:input-messagemessage-3"]`, rowsAfter("rewind-7c9e6679-1-def", 1, 6))
}

func TestAReplysReasoningIsStruckThroughWithItInTheSecondGeneration(t *testing.T) {
	t.Parallel()
	browser := startBrowser(t)
	f := startFake(t, "web")
	f.do(`[dsh.store('a'), await dsh.resume('a')]`)
	f.do(`dsh.resident.get('a').session.snapshotEvents().push({type: 'step/end', seq: 5, data: {turn: 1, step: 1}})`)
	f.do(`dsh.resident.get('a').session.append('user/message', {id: 'rewind-1', source: {kind: 'plugin:rewind'}},
		{surfaceOp: {op: 'replace', startSeq: 3, endSeq: 4}})`)
	browser.do(`void await page.goto(%q)`, f.url+"#keeper-open=a")
	browser.do(`expect.poll(() => `+struckRows+`).toEqual(['reasoning', 'reply'])`, "row.textContent")
}
