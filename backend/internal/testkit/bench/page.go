//go:build linux

package main

import (
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/internal/testkit/logscript"
)

// openTab has DSH's page ask for the whole conversation at once, in place of 50 messages. For the baseline, the
// plugin's half only opens that conversation.
const openTab = `{
	const tab = globalThis.tab = await context.newPage()
	await tab.route('**/api/session.history', (route) =>
		route.continue({postData: route.request().postData().replace('"maxMessages":50', '"maxMessages":10000')}))
	if (%[1]t) await tab.route(/dsh-keeper-bridge/, async (route) => {
		const script = await (await route.fetch()).text()
		const body = script.replace(/start\(ctx, require, "[^"]*"\)/, 'void ctx.inject(["sessions"], (scope) => void new Navigation(scope).execute({kind: "open", id: "talk"}))')
		await route.fulfill({body, contentType: 'text/javascript'})
	})
	globalThis.meter = await context.newCDPSession(tab)
	await meter.send('Performance.enable', {timeDomain: 'threadTicks'})
	await tab.goto(%[2]q + (%[1]t ? '' : '/#keeper-open=talk'))
}`

// drawn waits with plain selectors, because Playwright's own searches would be counted too.
const drawn = `void await tab.waitForFunction(() => document.querySelectorAll(%q).length >= %d, null, {polling: 500, timeout: 90_000})`

// page measures the processor time of DSH's page on a long conversation, with Keeper's controls and without.
func (b *bench) page() { inHarness(b.withPage) }

func (b *bench) withPage(t *testing.B) {
	h, project := layout.Home{Dir: must(os.MkdirTemp(b.scratch, "page"))}, must(os.MkdirTemp(b.scratch, "project"))
	turns := 1000 / b.shrink
	talk := logscript.NewScript(t, 0).Set("cwd", project)
	for turn := range turns {
		talk.Begin().Say(fmt.Sprint("Question ", turn)).End()
	}
	check(os.MkdirAll(h.SessionFolder(project, "talk"), 0o700))
	talk.WriteIn(h.SessionFolder(project, "talk"), true)
	b.run(job{args: []string{b.program("dsh-keeper"), "--home", h.Dir, "bridge", "install", "--json", "--yes"}}.prints("{", 0))
	dsh, browser := dshtest.Start(t, h.Dir), dshtest.StartBrowser(t)
	dsh.Await("the bridge", func() bool { return len(bridge.Find(t.Context(), h)) == 1 })
	busy := func() time.Duration {
		browser.Do(`tab.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))))`)
		spent := browser.Do(`(await meter.send('Performance.getMetrics')).metrics.find(({name}) => name === 'TaskDuration').value`)
		return time.Duration(must(strconv.ParseFloat(spent, 64)) * float64(time.Second))
	}

	opening, streaming := map[bool][]time.Duration{}, map[bool][]time.Duration{}
	// The first visit warms the browser and DSH up, and does not count. Visits differ by a quarter, hence so many.
	for round := range 6*b.rounds + 1 {
		isBaseline := round%2 == 0
		browser.Do("(async () => "+openTab+")()", isBaseline, dsh.URL())
		browser.Do(drawn, "[data-turn-tail]", turns)
		if !isBaseline {
			browser.Do(drawn, "[data-dsh-keeper=message] > button", 3)
		}
		opened := busy()
		dsh.Model().Next(dshtest.Trickle(20*time.Millisecond, strings.SplitAfter(strings.Repeat("A **part** of the reply. ", 20), " ")...))
		dsh.Say("talk", "One more")
		turns++
		browser.Do(drawn, "[data-turn-tail]", turns)
		streamed := busy() - opened
		log.Printf("  baseline %t: %s to open, %s for a reply", isBaseline, seconds(opened), seconds(streamed))
		if round > 0 {
			opening[isBaseline], streaming[isBaseline] = append(opening[isBaseline], opened), append(streaming[isBaseline], streamed)
		}
		browser.Do(`tab.close()`)
	}
	size := fmt.Sprintf("DSH's page with %d messages: ", 2000/b.shrink)
	b.atMost(1.1, size+"drawing them all", median(opening[false]), median(opening[true]))
	b.atMost(1.1, size+"a streamed reply", median(streaming[false]), median(streaming[true]))
}
