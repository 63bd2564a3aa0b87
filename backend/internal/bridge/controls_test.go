package bridge

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

// user works in DSH's page, with the test binary in Keeper's place.
type user struct {
	script
	t    *testing.T
	home layout.Home
}

// sees checks the names of Keeper's controls and marks within an element, as a screen reader gets them.
func (u user) sees(within string, names ...string) {
	u.t.Helper()
	u.do(`expect.poll(() => page.locator(%q).locator('[data-dsh-keeper] > *').evaluateAll(
		(all) => all.map((one) => one.ariaLabel ?? one.textContent).join('|'))).toBe(%q)`, within, strings.Join(names, "|"))
}

func (u user) press(within, name string) {
	u.t.Helper()
	u.do(`page.locator(%q).getByRole('button', {name: %q, exact: true}).click()`, within, name)
}

func (u user) pick(item string) {
	u.t.Helper()
	u.do(`page.getByRole('menu').getByText(%q, {exact: true}).click()`, item)
	u.do(`expect(page.getByRole('menu')).toHaveCount(0)`)
}

func (u user) keys(keys ...string) {
	u.t.Helper()
	for _, key := range keys {
		u.do(`page.keyboard.press(%q)`, key)
	}
}

func (u user) gets(target ...string) {
	u.t.Helper()
	requireLaunch(u.t, u.home, append([]string{"--from-dsh"}, target...)...)
}

func (u user) photographs(name string) {
	u.do(`void await page.screenshot({path: %q, animations: 'disabled'})`, filepath.Join(u.t.ArtifactDir(), name+".png"))
}

// addPlugin installs one that has this name and does nothing.
func addPlugin(t *testing.T, home layout.Home, name string) {
	t.Helper()
	other := pluginPackage{name, map[string][]byte{
		"package.json": fmt.Appendf(nil, manifest, name),
		"index.js":     []byte("export function apply() {}"),
		"client.js":    fmt.Appendf(nil, pageScript, name, "function start() {}"),
	}}
	require.NoError(t, other.fill(home.Writer, other.folder(home)))
	patch, err := os.ReadFile(home.Join("cordis.patch.yml"))
	require.NoError(t, err)
	require.NoError(t, home.Writer.WriteFile(home.Join("cordis.patch.yml"), fmt.Appendf(patch, "- insert: [{id: other, name: %q}]\n", name)))
}

var underAMessage = []string{"Undo from here", "Edit and resend", "Withdraw this turn"}

func TestControlsInARealDSH(t *testing.T) {
	t.Parallel()
	browser := startBrowser(t)
	b := startBridged(t)
	u := user{browser, t, b.home}
	// The oldest is one that DSH's sidebar folds away.
	folded, archived := b.converse("Prune the roses"), b.converse("File the taxes")
	for _, title := range []string{"Two", "Three", "Four", "Five"} {
		b.converse(title)
	}
	require.NoError(t, b.Archive(t.Context(), archived))
	slow, release := dshtest.Hang(dshtest.ToolCall("write", object{"file_path": "total.txt", "content": "12"}))
	id := b.begin("Add up the invoices", slow)
	b.Model().Next(dshtest.Text("The total is in `total.txt`."))
	b.Call("session.prompt", object{"sessionId": id, "mode": "steer", "content": []object{{"type": "text", "text": "In euros"}}}, nil)
	release()
	b.WaitIdle(id)
	state := PageState{Executable: standInForKeeper(t), BinEntries: 3, Favorites: []string{folded, archived}, Locked: []string{id}}
	require.NoError(t, WritePageState(b.home, state))
	require.True(t, awaitBridge(t, b.home).AwaitsPage)

	const first, steering, header = `[data-chat-flow-kind=user]`, `[data-chat-flow-kind=steering]`, `header`
	const foot, sidebar, row = `[data-slot="sidebar.footer.action"]`, `[data-slot="sidebar.workspaces"]`, `[role=treeitem][aria-selected=true]`
	u.do(`void await page.goto(%q)`, b.URL()+"/#keeper-open="+id)
	u.sees(first, underAMessage...)
	u.sees(steering, underAMessage...)
	assert.False(t, awaitBridge(t, b.home).AwaitsPage)
	_, prompts := askAsPage(t, b.URL(), "prompts", pageRequest("prompts", `{"id":"`+id+`"}`), nil)
	require.JSONEq(t, `[[1,"In euros"],[1,"Add up the invoices"]]`, prompts.Get("result.value.#.[turn,text]").Raw)
	message := func(at int) string { return "--message=" + prompts.Get("result.value.#.id").Array()[at].Str }

	u.press(first, "Undo from here")
	u.gets("--open", id, "--dialog", "undo", message(1))
	u.do(`page.locator(%q).getByRole('button', {name: 'Copy'}).focus()`, steering)
	u.keys("Tab", "Tab")
	u.do(`expect(page.getByRole('tooltip')).toHaveText('Edit and resend')`)
	u.keys("Enter")
	u.gets("--open", id, "--dialog", "edit", message(0))
	u.press(`[data-chat-flow-kind=turn-tail]`, "2 files changed")
	u.gets("--open", id, "--dialog", "changes", "--turn=1")

	u.do(`page.locator('textarea').pressSequentially('/rewind')`)
	u.do(`expect(page.getByText('Undo from one of your messages, in Keeper')).toBeVisible()`)
	u.keys("Enter")
	u.do(`expect(page.getByRole('option').filter({hasText: 'Turn 1'})).toHaveCount(2)`)
	u.photographs("rewind")
	u.keys("ArrowDown", "Enter")
	u.gets("--open", id, "--dialog", "undo", message(1))
	u.do(`expect(page.locator('textarea')).toHaveValue('')`)

	u.sees(row, "Locked", "Add to favourites")
	u.do(`page.locator(%q).hover()`, row)
	u.press(row, "Add to favourites")
	requireLaunch(t, b.home, "favorite", "--", id)
	state.Favorites = append(state.Favorites, id)
	require.NoError(t, WritePageState(b.home, state))
	u.sees(row, "Favourite", "Locked", "Remove from favourites")
	u.do(`page.locator(%q).getByRole('button').first().click()`, row)
	menu := []string{"Remove from favourites", "Unlock…", "Copy conversation ID", "Copy log path", "Open in Keeper", "Hand over…", "Move…", "Export…", "Delete…"}
	u.sees("[role=menu]", menu...)
	u.do(`expect(page.getByRole('menuitem', {name: 'Delete…'})).toBeInViewport({ratio: 1})`)
	u.photographs("row-menu")
	u.pick("Move…")
	u.gets("--open", id, "--dialog", "move")

	u.sees(header, "Open in Keeper", "Remove from favourites", "Keeper's actions", "Locked")
	u.do(`page.getByRole('button', {name: "Keeper's actions"}).focus()`)
	u.keys("Enter")
	u.sees("[role=menu]", menu...)
	u.keys("ArrowUp", "Enter")
	u.gets("--open", id, "--dialog", "delete")
	u.do(`expect(page.getByRole('button', {name: "Keeper's actions"})).toBeFocused()`)

	u.press(foot, "Open Keeper")
	u.gets()
	u.press(foot, "Keeper's bin: 3")
	u.gets("--panel", "bin")
	u.press(foot, "Tidy up in Keeper")
	u.photographs("tidy")
	u.keys("ArrowDown", "ArrowDown", "Enter")
	u.gets("--panel", "delete")
	u.do(`page.getByRole('button', {name: 'Mute alerts'}).click({modifiers: ['Shift']})`)
	u.gets("--test-alert")
	u.press(foot, "Mute alerts")
	requireLaunch(t, b.home, "config", "set", "alertSound", "false")

	filter := func(name string, titles ...string) {
		t.Helper()
		u.press(sidebar, "View options")
		u.photographs("view-options")
		u.pick(name)
		u.do(`expect(page.getByRole('navigation', {name: %q}).locator('button bdi')).toHaveText(%q.split('|'))`, name, strings.Join(titles, "|"))
		u.do(`expect(page.getByRole('tree')).toHaveCount(0)`)
	}
	u.do(`expect(page.getByRole('treeitem', {name: 'Prune the roses'})).toHaveCount(0)`)
	filter("Favourites (archived)", "File the taxes")
	u.press(sidebar, "File the taxes")
	u.gets("--open", archived)
	filter("Favourites (not archived)", "Add up the invoices", "Prune the roses")
	const roses = `.dsh-keeper-favorites > :has-text("roses")`
	statusIs := func(name string) {
		u.sees(roses+" >> xpath=..", "Favourites (not archived)", "Show all conversations", name, "Remove from favourites", "Keeper's actions",
			"Add up the invoices", "Locked", "Remove from favourites", "Keeper's actions")
	}
	thinking, answer := dshtest.Hang(dshtest.Approval("true"))
	b.Model().Next(thinking)
	b.Prompt(folded, "And the hedge")
	statusIs("Prune the roses (Running)")
	answer()
	statusIs("Prune the roses (Waiting for you)")
	u.press(roses, "Keeper's actions")
	u.photographs("favourites")
	u.pick("Rename…")
	u.do(`expect(page.getByRole('textbox', {name: 'Title'})).toBeFocused()`)
	u.do(`page.keyboard.type('Water the roses')`)
	u.do(`expect((await page.getByRole('textbox', {name: 'Title'}).boundingBox()).y).toBeGreaterThan((await page.locator(%q).boundingBox()).y)`, roses)
	u.photographs("rename")
	u.keys("Enter")
	b.Call("session.cancel", object{"sessionId": folded}, nil)
	statusIs("Water the roses (Finished)")

	state.Muted, state.BinEntries = true, 42
	require.NoError(t, WritePageState(b.home, state))
	u.do(`[await page.emulateMedia({colorScheme: 'dark'}), await page.evaluate(() => (document.documentElement.lang = 'zh-CN'))]`)
	u.sees(foot, "打开 Keeper", "Keeper 回收箱：42", "在 Keeper 中整理", "开启提醒声音")
	assert.Equal(t, "[]", u.do(`page.locator(%q).locator('bdi').evaluateAll(
		(all) => all.filter((text) => text.scrollWidth > text.clientWidth).map((text) => text.textContent))`, foot), "clipped")
	u.sees(first, "从这里撤销", "编辑重发", "撤回这一轮")
	u.press(header, "Keeper 的操作")
	u.photographs("dark")
	u.keys("Escape")
	u.do(`page.evaluate(() => (document.documentElement.lang = 'en'))`)

	require.NoError(t, os.WriteFile(b.home.Join(folded+".changes"), []byte(`{"files": 5, "turns": [{"turn": 2, "files": 5}]}`), 0o600))
	u.press(sidebar, "Water the roses (Finished)")
	u.do(`expect(page.locator(%q).first()).toContainText('Prune the roses')`, first)
	u.sees(`[data-chat-flow-kind=turn-tail] >> nth=1`, "5 files changed")
	u.sees(`[data-chat-flow-kind=turn-tail] >> nth=0`)
	u.press(roses, "Keeper's actions")
	u.pick("Fork")
	u.do(`expect(page.locator('header')).toContainText('Water the roses (1)')`)
	u.press(roses, "Keeper's actions")
	u.pick("Archive")
	u.do(`expect(page.locator(%q)).toHaveCount(0)`, roses)
	u.press(sidebar, "Search sessions")
	u.do(`page.keyboard.type('Three')`)
	u.do(`expect(page.getByRole('treeitem', {name: 'Three'})).toBeVisible()`)
	u.keys("Escape")
	u.press(sidebar, "Show all conversations")
	u.do(`expect(page.getByRole('treeitem', {name: 'Five'})).toBeVisible()`)
	u.press("body", "Collapse sidebar")
	u.do(`expect(page.locator('[data-dsh-keeper=rail] > *')).toHaveCount(4)`)
	u.photographs("rail")

	addPlugin(t, b.home, "@local/session-manager")
	u.do(`expect.poll(async () => (await page.request.get(%q)).text()).toContain('session-manager')`, b.URL())
	u.do(`void await page.reload()`)
	u.sees(foot, "Open Keeper", "Keeper's bin: 42")

	require.NoError(t, Remove(b.home))
	u.sees("body")
	assert.Equal(t, "[]", u.do("problems"))
}

func TestControlsInTheSecondGeneration(t *testing.T) {
	t.Parallel()
	browser := startBrowser(t)
	f := startFake(t, "desktop")
	u := user{browser, t, f.home}
	f.do(`[dsh.store('a'), dsh.store('archived')]`)
	state := PageState{HideUngrouped: true, Executable: standInForKeeper(t), Favorites: []string{"a", "archived"}, Locked: []string{"a"}}
	require.NoError(t, WritePageState(f.home, state))
	u.do(`void await page.goto(%q)`, f.url)
	visit := func(query string) {
		t.Helper()
		u.do(`[await page.goto('about:blank'), await page.goto(%q)].length`, strings.Replace(f.url, "token=launch", query, 1)+"#keeper-open=a")
		u.do(`[await expect(page).toHaveTitle('a'), await expect(page.getByText('Menu of stray')).toBeHidden()]`)
	}
	const row, chat = `[data-row-key="session:a"]`, `[data-chat-flow-key]`
	menuOf := func(label string, items ...string) {
		t.Helper()
		u.press("body", label)
		u.sees("[role=menu]", items...)
		u.pick("DSH's own")
	}
	both := append(append([]string{}, underAMessage...), underAMessage...)

	visit("")
	u.sees(chat, append(both, "2 files changed")...)
	u.sees("header", "Open in Keeper")
	u.sees(row, "Favourite", "Locked", "Remove from favourites")
	u.press(`[data-chat-flow-kind=steering]`, "Withdraw this turn")
	u.gets("--open", "a", "--dialog", "withdraw", "--message=mid:turn")
	u.press(chat, "2 files changed")
	u.gets("--open", "a", "--dialog", "changes", "--turn=1")
	u.press(row, "Remove from favourites")
	requireLaunch(t, f.home, "unfavorite", "--", "a")
	for item, dialog := range map[string]string{"Hand over…": "handover", "Move…": "move", "Export…": "export", "Delete…": "delete"} {
		u.press("body", "Menu of archived")
		u.pick(item)
		u.gets("--open", "archived", "--dialog", dialog)
	}
	u.press("body", "View options")
	u.pick("Favourites (archived)")
	u.sees("nav", "Favourites (archived)", "Show all conversations", "Title of archived", "Remove from favourites", "Keeper's actions")
	u.press("nav", "Keeper's actions")
	u.pick("Unarchive")
	u.press("body", "View options")
	u.pick("Favourites (not archived)")
	u.do(`page.evaluate("setStatus('a', {pendingInteraction: {kind: 'question'}})")`)
	u.do(`expect(page.getByRole('button', {name: 'Title of a (Waiting for you)'})).toBeVisible()`)
	for _, item := range []string{"Pin", "Archive", "Rename…"} {
		u.press("nav", "Keeper's actions")
		u.pick(item)
	}
	u.keys("B", "Enter")
	u.do(`expect.poll(() => page.evaluate('asked.join()')).toBe('unarchive archived,pin a,archive a,rename a B')`)
	menuOf("View options", "Favourites (not archived)", "Favourites (archived)")
	u.do(`expect(page.getByRole('tree')).toBeVisible()`)
	assert.Equal(t, `["rewind: Undo from one of your messages, in Keeper"]`, u.do(`page.evaluate('slashMenu()')`))

	visit("lacks=sidebar.session.row.trailing&command=rewind")
	u.sees(row, "Favourite", "Locked", "Remove from favourites")
	assert.Equal(t, `[]`, u.do(`page.evaluate('slashMenu()')`))

	copies := []string{"Copy conversation ID", "Copy log path"}
	visit("plugins=dsh-archive-favorites-forge")
	u.sees("body", "Locked", "Open Keeper", "Keeper's bin: 0", "Tidy up in Keeper", "Mute alerts", "Open in Keeper", "2 files changed")
	menuOf("Menu of a", "Unlock…", "Open in Keeper", "Move…", "Export…")
	menuOf("View options")

	visit("plugins=dsh-session-tools&plugins=@local/session-manager")
	u.sees("footer", "Open Keeper")
	u.sees(row, "Favourite", "Remove from favourites")
	menuOf("Menu of a", "Remove from favourites", copies[0], copies[1], "Open in Keeper", "Hand over…", "Export…")

	visit("remote")
	u.sees("body")
	menuOf("Menu of a", copies...)
	assert.Equal(t, `[]`, u.do(`page.evaluate('slashMenu()')`))
	assert.Equal(t, "[]", u.do("problems"))

	visit("command=throws")
	u.sees("header", "Open in Keeper")
	assert.Equal(t, `[]`, u.do(`page.evaluate('slashMenu()')`), "DSH's own menu would fail with it")
}

func TestThePageCanStartOnlyWhatConfirmsNothingAndOnlyOnThisMachine(t *testing.T) {
	t.Parallel()
	f := startFake(t, "web")
	require.NoError(t, WritePageState(f.home, PageState{Executable: standInForKeeper(t)}))
	ask := func(endpoint, payload string, with headers) gjson.Result {
		_, answer := askAsPage(t, f.url, endpoint, pageRequest(endpoint, payload), with)
		return answer.Get("result")
	}
	for _, payload := range []string{
		`{"action":"rewind","id":"a"}`, `{"action":["delete"],"id":"a"}`, `{"action":"delete","id":"--yes"}`,
		`{"action":"undo","id":"a"}`, `{"action":"changes","id":"a","turn":"1 --yes"}`, `{"action":"lock"}`,
		`{"action":"panel","panel":"--yes"}`,
	} {
		assert.Equal(t, "bridge-bad-request", ask("launch", payload, asOwner).Get("error.message").Str, payload)
	}
	proxied := headers{"Cookie": "peer=owner", "X-Forwarded-For": "192.0.2.7"}
	assert.Equal(t, "false", ask("report", `{"page":"one"}`, proxied).Get("value.state.canLaunch").Raw)
	assert.Equal(t, "false", ask("launch", `{"action":"unlock","id":"a"}`, proxied).Get("value").Raw)
	assert.NoFileExists(t, f.home.Join(launchesFile))
	assert.True(t, awaitBridge(t, f.home).AwaitsPage, "that report was of a page with an older half")

	assert.True(t, ask("launch", `{"action":"undo","id":"a","message":`+strconv.Quote("x --yes")+`}`, asOwner).Get("value").Bool())
	requireLaunch(t, f.home, "--from-dsh", "--open", "a", "--dialog", "undo", "--message=x --yes")
}
