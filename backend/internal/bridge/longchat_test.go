package bridge

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/testkit/logscript"
)

// buttonsAtFirst notes, before the frame that first shows the chat, which messages have Keeper's buttons.
const buttonsAtFirst = `page.addInitScript(() => {
	const look = () => {
		const rows = [...document.querySelectorAll('[data-chat-flow-kind=user]')]
		if (rows.length === 0) return requestAnimationFrame(look)
		globalThis.atFirst = [rows[0], rows.at(-1)].map((row) => !!row.querySelector('[data-dsh-keeper]'))
	}
	look()
})`

func TestALongChatGetsItsLastButtonsAtOnceAndTheRestWhenNear(t *testing.T) {
	t.Parallel()
	browser := startBrowser(t)
	b, project := startBridged(t), t.TempDir()
	u := user{browser, t, b.home}
	talk := logscript.NewScript(t, 0).Set("cwd", project)
	for turn := range 80 {
		talk.Begin().Say(fmt.Sprint("Question ", turn)).End()
	}
	require.NoError(t, os.MkdirAll(b.home.SessionFolder(project, "talk"), 0o700))
	talk.WriteIn(b.home.SessionFolder(project, "talk"), true)
	require.NoError(t, WritePageState(b.home, PageState{Executable: standInForKeeper(t)}))

	u.do(`void await page.route('**/api/session.history', (route) =>
		route.continue({postData: route.request().postData().replace('"maxMessages":50', '"maxMessages":1000')}))`)
	u.do("void await " + buttonsAtFirst)
	u.do(`void await page.goto(%q)`, b.URL()+"/#keeper-open=talk")
	const first, last = `[data-chat-flow-kind=user] >> nth=0`, `[data-chat-flow-kind=user] >> nth=79`
	u.sees(last, underAMessage...)
	assert.Equal(t, "[false,true]", u.do(`(await page.waitForFunction('globalThis.atFirst')).jsonValue()`))
	u.sees(first)
	u.do(`page.locator(%q).scrollIntoViewIfNeeded()`, first)
	u.sees(first, underAMessage...)

	// A turn's own buttons may be drawn after Keeper's.
	u.do(`page.evaluate(() => document.body.insertAdjacentHTML('beforeend',
		'<div id="late" data-chat-flow-kind="turn-tail" data-chat-flow-key="9:turn-tail99"></div>'))`)
	u.do(`expect(page.locator('#late > [data-dsh-keeper]')).toBeAttached()`)
	u.do(`page.evaluate(() => late.insertAdjacentHTML('afterbegin', '<div data-clock><button></button></div>'))`)
	u.do(`expect(page.locator('#late button + [data-dsh-keeper]')).toBeAttached()`)
	u.do(`expect(page.locator('#late [data-dsh-keeper]')).toHaveCount(1)`)
}
