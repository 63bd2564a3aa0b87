package bridge

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

func standInForKeeper(t *testing.T) string {
	executable, err := os.Executable()
	require.NoError(t, err)
	return executable
}

// requireLaunch waits for the plugin to start Keeper, and checks what follows --home.
func requireLaunch(t *testing.T, home layout.Home, args ...string) {
	t.Helper()
	var started launch
	eventually(t, "Keeper to be started", func() bool {
		text, _ := os.ReadFile(home.Join(launchesFile))
		return json.Unmarshal(text, &started) == nil
	})
	require.Equal(t, launch{Args: append([]string{"--home", home.Dir}, args...)}, started)
	require.NoError(t, home.Writer.Remove(home.Join(launchesFile)))
}

func TestPageOfARealDSH(t *testing.T) {
	t.Parallel()
	browser := startBrowser(t)
	b, ctx := startBridged(t), t.Context()
	invoices := b.converse("Sort the invoices", dshtest.Text("The invoices are sorted."))
	garden := b.converse("Plan the garden", dshtest.Text("The garden is planned."))
	b.Say(b.CreateSession(dshtest.NewSession{Cwd: realFolder(t)}), "In no workspace")
	heard := listen(t, b.home)
	shows := func(text string, visible bool) {
		t.Helper()
		browser.do(`expect(page.getByText(%q, {exact: true}).first()).toBeVisible({visible: %t})`, text, visible)
	}
	lists := func(title string, rows int) {
		t.Helper()
		browser.do(`expect(page.getByRole('treeitem').filter({hasText: %q})).toHaveCount(%d)`, title, rows)
	}
	open := func(id, reply string) {
		t.Helper()
		opened, err := b.Open(ctx, id)
		require.NoError(t, err)
		require.Equal(t, Opened{Navigated: true}, opened)
		shows(reply, true)
	}
	typeAndSee := func(reply string) {
		t.Helper()
		b.Model().Next(dshtest.Text(reply))
		browser.do(`[await page.locator('textarea').fill('Go on'), await page.keyboard.press('Enter')]`)
		shows(reply, true)
	}

	opened, err := b.Open(ctx, invoices)
	require.NoError(t, err)
	require.Equal(t, Opened{URL: b.URL() + "/#keeper-open=" + invoices}, opened)
	browser.do(`void await page.goto(%q)`, opened.URL)
	shows("The invoices are sorted.", true)
	assert.Equal(t, strconv.Quote(b.URL()+"/"), browser.do(`page.url()`))
	open(garden, "The garden is planned.")
	_, err = b.Open(ctx, "absent")
	requireRefused(t, err, "bridge-no-conversation")

	heard.take(t, Connected, "")
	typeAndSee("Typed in the page.")
	assert.True(t, heard.take(t, TurnEnded, garden).Viewed)
	b.Say(invoices, "Behind the user's back")
	assert.False(t, heard.take(t, TurnEnded, invoices).Viewed)

	browser.do(`expect(page.getByText('Ungrouped')).toBeAttached()`)
	shows("Ungrouped", false)
	shows("Open in Keeper", false)
	state := PageState{Executable: standInForKeeper(t)}
	require.NoError(t, WritePageState(b.home, state))
	shows("Ungrouped", true)
	browser.do(`page.getByRole('button', {name: 'Open in Keeper'}).click()`)
	requireLaunch(t, b.home, "--from-dsh", "--open", garden)
	browser.do(`void await page.screenshot({path: %q})`, filepath.Join(t.ArtifactDir(), "dsh.png"))
	state.HideUngrouped = true
	require.NoError(t, WritePageState(b.home, state))
	shows("Ungrouped", false)
	lists("Plan the garden", 1)

	release, err := b.Hold(ctx, []string{garden})
	require.NoError(t, err)
	shows("The garden is planned.", false)
	release()
	lists("Plan the garden", 1)
	shows("The garden is planned.", true)
	typeAndSee("Usable after a release.")
	b.WaitIdle(garden)
	resume, err := b.Pause(ctx, garden)
	require.NoError(t, err)
	resume()
	lists("Plan the garden", 1)
	shows("The garden is planned.", true)
	typeAndSee("Usable after a pause.")

	// Only a cold conversation's row would stay by itself.
	require.NoError(t, WritePageState(b.home, PageState{}))
	release, err = b.Hold(ctx, []string{invoices})
	require.NoError(t, err)
	release()
	lists("Sort the invoices", 1)
	binned := b.delete(t, invoices)
	shows("Ungrouped", true)
	browser.do(`page.getByRole('treeitem', {expanded: false}).evaluateAll((groups) => groups.forEach((group) => group.click()))`)
	lists("In no workspace", 1)
	lists("Sort the invoices", 0)
	b.restore(t, invoices, binned, "")
	lists("Sort the invoices", 1)
	// The one is cold, and the other open.
	for id, title := range map[string]string{invoices: "Sort the invoices again", garden: "Plan the garden again"} {
		_, err = b.Rename(ctx, id, title)
		require.NoError(t, err)
		lists(title, 1)
	}
	open(invoices, "The invoices are sorted.")
	typeAndSee("Usable after a restore.")

	require.NoError(t, b.Archive(ctx, garden))
	lists("Plan the garden", 0)
	_, err = b.Open(ctx, garden)
	requireRefused(t, err, "bridge-open-archived")

	require.NoError(t, WritePageState(b.home, state))
	shows("Ungrouped", false)
	require.NoError(t, Remove(b.home))
	shows("Ungrouped", true)
	shows("Open in Keeper", false)
	typeAndSee("Usable with the bridge gone.")
	assert.Equal(t, "[]", browser.do("problems"))
}

func TestPageOfTheSecondGeneration(t *testing.T) {
	t.Parallel()
	browser := startBrowser(t)
	f, ctx := startFake(t, "desktop"), t.Context()
	f.do(`[dsh.store('session-a'), dsh.store('session-b'), dsh.store('--help'), await dsh.resume('session-a')]`)
	log := filepath.Join(f.home.SessionFolder("/project", "session-b"), "session.v4.jsonl.zstd")
	for _, path := range []string{log, strings.Replace(log, ".v4", "", 1)} {
		require.NoError(t, fsx.Direct.WriteFile(path, nil))
	}
	state := PageState{HideUngrouped: true, Executable: standInForKeeper(t), Locked: []string{"b"}}
	require.NoError(t, WritePageState(f.home, state))
	openMenu := func(id string) { browser.do(`page.getByText('Menu of ' + %q).click()`, id) }
	pick := func(item string) {
		t.Helper()
		browser.do(`page.getByRole('menuitem', {name: %q, exact: true}).click()`, item)
	}
	choose := func(item string) {
		t.Helper()
		openMenu("session-b")
		pick(item)
		browser.do(`expect(page.getByRole('menu')).toHaveCount(0)`)
	}

	opened, err := f.Open(ctx, "session-a")
	require.NoError(t, err)
	assert.Equal(t, Opened{URL: "dsh://open"}, opened)
	browser.do(`void await page.goto(%q)`, f.url)
	browser.do(`expect(page).toHaveTitle('session-a')`)
	browser.do(`expect(page.getByText('Menu of stray')).toBeHidden()`)

	for item, args := range map[string][]string{
		"Add to favourites": {"favorite", "--", "session-b"},
		"Unlock…":           {"--from-dsh", "--open", "session-b", "--dialog", "unlock"},
		"Open in Keeper":    {"--from-dsh", "--open", "session-b"},
	} {
		choose(item)
		requireLaunch(t, f.home, args...)
	}
	for item, text := range map[string]string{"Copy conversation ID": "session-b", "Copy log path": log} {
		choose(item)
		assert.Equal(t, strconv.Quote(text), browser.do(`page.evaluate(() => navigator.clipboard.readText())`))
	}
	browser.do(`expect(page).toHaveTitle('session-a')`)

	state.Favorites, state.Locked = []string{"session-b"}, nil
	require.NoError(t, WritePageState(f.home, state))
	browser.do(`page.evaluate(() => (document.documentElement.lang = 'zh-CN'))`)
	choose("取消收藏")
	requireLaunch(t, f.home, "unfavorite", "--", "session-b")
	choose("锁定")
	requireLaunch(t, f.home, "lock", "--", "session-b")

	openMenu("--help")
	pick("在 Keeper 中打开")
	browser.do(`expect(page.getByText('Keeper 未能启动')).toBeVisible()`)
	assert.NoFileExists(t, f.home.Join(launchesFile))

	require.NoError(t, WritePageState(f.home, PageState{Executable: f.home.Join("moved away")}))
	choose("锁定")
	browser.do(`expect(page.getByRole('alert')).toContainText('Keeper 未能保存')`)

	// With a connection for each, the seventh tab would not load, and the others would not hear.
	const tabs = 8
	for range tabs - 1 {
		browser.do(`void await (await context.newPage()).goto(%q)`, f.url+"#keeper-open=session-a")
	}
	titles := `Promise.all(context.pages().map((tab) => expect(tab).toHaveTitle(%q)))`
	browser.do(titles, "session-a")
	browser.do(`page.close()`)
	browser.do(`Promise.all(context.pages().map((tab) => expect(tab.getByText('Menu of stray')).toBeVisible()))`)
	release, err := f.Hold(ctx, []string{"session-a"})
	require.NoError(t, err)
	browser.do(titles, "nothing")
	release()
	browser.do(titles, "session-a")
	opened, err = f.Open(ctx, "session-b")
	require.NoError(t, err)
	assert.Equal(t, Opened{Navigated: true, URL: "dsh://open"}, opened)
	assert.Equal(t, "[]", browser.do("problems"))
}

func TestABusyPageOpensAConversationInPlaceOfASecondTab(t *testing.T) {
	t.Parallel()
	browser, f := startBrowser(t), startFake(t, "web")
	f.do(`[dsh.store('a'), dsh.store('b'), dsh.store('c')]`)
	browser.do(`void await page.goto(%q)`, f.url)
	open := func(id string) {
		t.Helper()
		opened, err := f.Open(t.Context(), id)
		require.NoError(t, err)
		require.Equal(t, Opened{Navigated: true}, opened)
		browser.do(`expect(page).toHaveTitle(%q)`, id)
	}
	require.Eventually(t, func() bool { opened, _ := f.Open(t.Context(), "a"); return opened.Navigated }, time.Minute, 50*time.Millisecond)
	keepBusy := func() {
		browser.do(`page.evaluate(() => void setTimeout(() => { for (const end = Date.now() + 4000; Date.now() < end; ); }))`)
	}

	keepBusy()
	open("b")

	// The page is too late for the hold's command.
	keepBusy()
	release, err := f.Hold(t.Context(), []string{"c"})
	require.NoError(t, err)
	defer release()
	open("a")
}
