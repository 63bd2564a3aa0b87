import { expect, test } from './support/test'

/** The first screen's scripts come to about 630 KB. Load what it can do without through loadedLater. */
const MOST_BYTES = 680_000

test('the list is drawn and works with only the first scripts', async ({ keeper, page }) => {
  await keeper.show('Conversations')
  let letRestLoad = () => {}
  const restMayLoad = new Promise<void>((resolve) => (letRestLoad = resolve))
  await page.route('**/assets/*.js', async (route) => {
    if (
      /\/(others|chinese|PlanDialog|HandoverDialog|RowMenu|DraggableCaptions|HintBubble)-/.test(route.request().url())
    )
      await restMayLoad
    await route.continue()
  })
  await page.addInitScript(() =>
    new MutationObserver((_, observer) => {
      if (!document.querySelector('.table-row')) return
      performance.mark('rows')
      observer.disconnect()
    }).observe(document, { childList: true, subtree: true }),
  )
  await keeper.reload()
  await keeper.headerTick.check()
  await expect(keeper.tickedRows.first()).toBeVisible()
  const bytes = await page.evaluate(() => {
    const drawnAt = performance.getEntriesByName('rows')[0]!.startTime
    return (performance.getEntriesByType('resource') as PerformanceResourceTiming[])
      .filter(({ name, startTime }) => /\/assets\/.*\.js$/.test(name) && startTime < drawnAt)
      .reduce((sum, { decodedBodySize }) => sum + decodedBodySize, 0)
  })
  expect(bytes).toBeGreaterThan(0)
  expect(bytes).toBeLessThan(MOST_BYTES)

  // What is asked for before its code has come shows when it has.
  await keeper.button('Import').click()
  letRestLoad()
  await expect(keeper.dialog).toBeVisible()
})

test('takes what is typed after Ctrl+K before Search has loaded', async ({ keeper, page }) => {
  await keeper.show('Conversations')
  let letLoad = () => {}
  const mayLoad = new Promise<void>((resolve) => (letLoad = resolve))
  await page.route('**/assets/others-*.js', (route) => mayLoad.then(() => route.continue()))
  await keeper.reload()
  await expect(keeper.rows.first()).toBeVisible()
  await page.keyboard.press('Control+k')
  await page.keyboard.type('batch arch\n')
  letLoad()
  await expect(keeper.panel.getByRole('heading', { level: 1 })).toHaveText('Batch archive')

  // Nor does the title's field wait for a script.
  await page.locator('[data-loaded]').waitFor()
  await page.route('**/assets/*.js', (route) => route.abort())
  await expect(keeper.rows.first()).toBeVisible()
  await keeper.grid.press('F2')
  await page.keyboard.type('New')
  await expect(keeper.dialog.getByRole('textbox')).toHaveValue('New')
})

test("draws the tray's list first, and then its own with no event to prompt it", async ({ keeper, page }) => {
  await keeper.show('Conversations')
  const lists = await page.evaluate(`(async () => ({
    overview: await go.window.Homes.Overview(),
    workspaces: [],
    conversations: { ...(await go.window.Conversations.List(0)), version: 1 },
  }))()`)
  const { conversations } = lists as { conversations: { changed: { workspace: string }[] } }
  for (const row of conversations.changed) row.workspace = 'As the tray had it'
  await page.route('**/lists.json', (route) => route.fulfill({ json: lists }))
  await page.addInitScript(() =>
    new MutationObserver((_, observer) => {
      const row = document.querySelector('.table-row [data-column=name] bdi')
      if (!row) return
      document.documentElement.dataset.firstRow = row.textContent
      observer.disconnect()
    }).observe(document, { childList: true, subtree: true }),
  )
  await keeper.reload()
  await expect(page.locator('html')).toHaveAttribute('data-first-row', 'As the tray had it')
  await expect(keeper.rows.nth(1)).toBeVisible()
  await expect(keeper.grid).not.toContainText('As the tray had it')
})
