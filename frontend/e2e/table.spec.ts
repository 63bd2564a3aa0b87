import type { Locator } from '@playwright/test'
import { writeFile } from './support/sandbox'
import { expect, test } from './support/test'
import type { KeeperWindow } from './support/window'

const captions = (keeper: KeeperWindow) => keeper.grid.locator('.caption')
const grip = (keeper: KeeperWindow, caption: string) =>
  keeper.grid.getByRole('separator', { name: `Width of ${caption}` })
const usualOrder = ['Size', 'Idle', 'Name', 'Files', 'Workspace', 'Time']

async function drag(handle: Locator, distance: number) {
  const { mouse } = handle.page()
  const { x, y, width, height } = (await handle.boundingBox())!
  await mouse.move(x + width / 2, y + height / 2)
  await mouse.down()
  await mouse.move(x + width / 2 + distance, y + height * 1.5, { steps: 8 })
  await mouse.up()
}

test('columns move and resize, in every panel, and are stored', async ({ keeper, sandbox, page }) => {
  await keeper.show('Batch archive')
  const reset = keeper.button('Reset columns')
  await expect(captions(keeper)).toHaveText(usualOrder)
  await expect(reset).toHaveCount(0)

  await drag(keeper.grid.getByRole('button', { name: 'Size' }), 250)
  const moved = ['Idle', 'Name', 'Size', 'Files', 'Workspace', 'Time']
  await expect(captions(keeper)).toHaveText(moved)
  await expect(keeper.rows.first().locator('.cell').nth(2)).toHaveText(/\d \w?B$/)
  await expect(captions(keeper).first()).toHaveAttribute('aria-sort', 'descending')

  const edge = grip(keeper, 'Idle')
  const usual = Number(await edge.getAttribute('aria-valuenow'))
  const expectExtra = (extra: number) =>
    expect(keeper.rows.first().locator('[data-column="idle"]')).toHaveCSS('width', `${usual + extra}px`)
  for (const extra of [60, 140, 0]) {
    await edge.dblclick()
    await expectExtra(extra)
  }
  const keys = { ArrowRight: 10, Enter: 60, ArrowLeft: 50, Backspace: 0 }
  for (const [key, extra] of Object.entries(keys)) {
    await edge.press(key)
    await expectExtra(extra)
  }
  await drag(edge, 35)
  await expectExtra(35)
  await expect.poll(() => sandbox.preferences().columns?.widths.idle).toBe(usual + 35)

  await keeper.reload()
  await keeper.show('Favourites')
  await expect(captions(keeper)).toHaveText(moved)
  await expectExtra(35)
  await keeper.grid.getByRole('button', { name: 'Idle' }).press('Shift+ArrowRight')
  await page.keyboard.press('Shift+ArrowRight')
  await expect(captions(keeper).nth(2)).toHaveText('Idle')

  await reset.click()
  await expect(captions(keeper)).toHaveText(usualOrder)
  await expect(reset).toHaveCount(0)
  await expect.poll(() => sandbox.preferences().columns).toBeNull()
})

test("a damaged layout is repaired, and a user's own widths hold in a narrow window", async ({
  launch,
  sandbox,
  page,
}) => {
  const columns = { order: ['time', 'colour', 'time'], widths: { name: 400, idle: 'wide', size: -1 } }
  writeFile(sandbox.preferencesFile, JSON.stringify({ version: 1, panel: 'archive', columns }))
  await page.setViewportSize({ width: 860, height: 540 })
  const keeper = await launch()
  await expect(captions(keeper)).toHaveText(['Time', 'Size', 'Idle', 'Name', 'Files', 'Workspace'])
  await expect(grip(keeper, 'Size')).toHaveAttribute('aria-valuenow', '60')
  await expect(grip(keeper, 'Name')).toHaveAttribute('aria-valuenow', '400')
  expect(await keeper.grid.evaluate((grid) => grid.scrollWidth > grid.clientWidth)).toBe(true)
  await expect(keeper.rows.first().getByRole('button', { name: 'More actions' })).toBeInViewport()

  await test.step('a column that gave way is resized from its present width, also past its default', async () => {
    await expect(grip(keeper, 'Files')).toHaveAttribute('aria-valuenow', '52')
    await grip(keeper, 'Files').evaluate((edge) => edge.scrollIntoView({ inline: 'center' }))
    await drag(grip(keeper, 'Files'), 14)
    for (const width of ['77', '87']) {
      await grip(keeper, 'Files').press('ArrowRight')
      await expect(grip(keeper, 'Files')).toHaveAttribute('aria-valuenow', width)
    }
  })
})

test('rows are ticked by mouse and keyboard, singly and in ranges', async ({ keeper, page }) => {
  await keeper.show('Batch archive')
  const name = (place: number) => keeper.column('name').nth(place)
  const expectTicked = (...places: number[]) =>
    expect
      .poll(() => keeper.tickedRows.evaluateAll((rows) => rows.map((row) => Number(row.ariaRowIndex) - 2)))
      .toEqual(places)
  await expect(keeper.headerTick).toBeChecked({ indeterminate: true })
  await keeper.headerTick.click()
  await keeper.headerTick.click()
  await expectTicked()

  await name(1).click()
  await name(3).click({ modifiers: ['Shift'] })
  await name(5).click({ modifiers: ['Control'] })
  await expectTicked(1, 2, 3, 5)
  await keeper.rows.nth(2).getByRole('checkbox').click()
  await keeper.rows
    .nth(3)
    .getByRole('checkbox')
    .click({ modifiers: ['Shift'] })
  await expectTicked(1, 5)

  for (const key of [
    'Control+Shift+A',
    'Home',
    'Space',
    'ArrowDown',
    'ArrowDown',
    'Shift+ArrowDown',
    'Shift+ArrowDown',
  ]) {
    await page.keyboard.press(key)
  }
  await expectTicked(0, 2, 3, 4)

  await test.step('a range shrinks and turns round its anchor, and leaves other ticks as they were', async () => {
    const after = { ArrowUp: [0, 2, 3], PageUp: [0, 1, 2], ArrowDown: [0, 1, 2], End: null, Home: [0, 1, 2] }
    for (const [key, places] of Object.entries(after)) {
      await page.keyboard.press(`Shift+${key}`)
      if (places) await expectTicked(...places)
      else await expect(keeper.rows.last()).toHaveAttribute('aria-selected', 'true')
    }
    await name(5).click({ modifiers: ['Shift'] })
    await name(4).click({ modifiers: ['Shift'] })
    await expectTicked(0, 2, 3, 4)
  })

  await page.keyboard.press('Shift+F10')
  await expect(page.getByRole('menu')).toHaveAccessibleName(await name(4).innerText())
  await page.keyboard.press('Escape')
  await expect(keeper.grid).toBeFocused()
  await page.keyboard.press('Control+A')
  await expect(keeper.headerTick).toBeChecked()

  await test.step('Tab stops at one caption and its edge, and the arrows reach the others', async () => {
    for (const key of ['Tab', 'Tab', 'ArrowRight', 'Tab']) await page.keyboard.press(key)
    await expect(grip(keeper, 'Idle')).toBeFocused()
    await page.keyboard.press('Tab')
    await expect(keeper.panel.getByRole('checkbox', { name: 'Also recycle' })).toBeFocused()
  })
})

/** Names what scrolls sideways or sticks out of the window, and the figures that are cut short. */
function findTooWide(main: HTMLElement) {
  const isTooWide = (element: Element) =>
    (element.scrollWidth > element.clientWidth &&
      (getComputedStyle(element).overflowY === 'auto' ||
        element.matches(':is([data-column="size"], [data-column="idle"], [data-column="time"]) > bdi'))) ||
    (element.matches('button, input') && element.getBoundingClientRect().right > innerWidth)
  return [...main.querySelectorAll('*')].filter(isTooWide).map((element) => element.outerHTML.slice(0, 120))
}

test('the smallest window keeps the menu and the ticks in sight, and nothing scrolls sideways', async ({
  keeper,
  page,
}) => {
  // Windows takes its frame out of the 860, and this browser hides its scroll bars.
  await page.setViewportSize({ width: 860 - 16 - 17, height: 540 })
  await keeper.show('Conversations')
  await expect(keeper.rows.first()).toBeVisible()
  await keeper.grid.press('ArrowRight')

  for (let row = 1; row <= 4; row++) {
    await page.keyboard.press('ArrowDown')
    await page.keyboard.press('Shift+F10')
    await expect(page.getByRole('menu')).toBeInViewport({ ratio: 1 })
    await page.keyboard.press('Escape')
    await expect(keeper.grid).toBeFocused()
  }

  for (const key of ['Tab', 'Tab', 'Tab', 'Tab']) await page.keyboard.press(key)
  await expect(keeper.button('Star')).toBeFocused()
  await expect(keeper.headerTick).toBeInViewport()

  for (const language of ['English', '简体中文']) {
    await keeper.show('Settings')
    await keeper.panel.getByRole('radio', { name: language }).click()
    for (const entry of await keeper.sidebar.getByRole('button').all()) {
      await entry.click()
      const tabs = await keeper.panel.locator('.panel-bar .segments').first().getByRole('radio').all()
      for (const tab of tabs.length > 0 ? tabs : [null]) {
        await tab?.click()
        await expect(keeper.panel.getByRole('progressbar')).toHaveCount(0)
        await expect.poll(() => page.getByRole('main').evaluate(findTooWide)).toEqual([])
      }
    }
  }
})

test.describe('with thousands of conversations', () => {
  test.use({ extra: 3000 })

  test('draws a screenful, sorts, keeps its place while hidden, and can be stopped', async ({
    keeper,
    sandbox,
    page,
  }) => {
    test.slow()
    await keeper.show('Batch archive')
    await expect(keeper.grid).toHaveAttribute('aria-rowcount', /^\d{4}$/)
    const lastIndex = (await keeper.grid.getAttribute('aria-rowcount'))!
    const lastRow = keeper.grid.locator(`[aria-rowindex="${lastIndex}"]`)

    await keeper.grid.getByRole('button', { name: 'Name' }).click()
    const firstName = await keeper.column('name').first().innerText()
    await keeper.grid.getByRole('button', { name: 'Name' }).click()
    await keeper.grid.press('End')
    await expect(lastRow).toContainText(firstName)
    expect(await keeper.rows.count()).toBeLessThan(60)

    await page.keyboard.press('Space')
    const ticked = await keeper.button(/^Archive \d/).innerText()
    await keeper.show('Quick start')
    await keeper.show('Batch archive')
    await expect(lastRow).toBeInViewport()
    await expect(lastRow).toContainText(firstName)

    await keeper.button(ticked).click()
    await expect(keeper.messages).toContainText('Archived', { timeout: 90_000 })
    await keeper.show('Delete archived')
    const scrolled = () => keeper.grid.evaluate((grid) => grid.scrollTop)

    await test.step('a message hides neither the last row nor a button, and a refresh keeps the place', async () => {
      await expect(keeper.grid).toHaveAttribute('aria-rowcount', /^\d{4}$/)
      await keeper.grid.press('End')
      await expect(keeper.rows.last()).toBeInViewport({ ratio: 0.9 })
      const parts = [keeper.grid, keeper.messages, keeper.panel.locator('.panel-footer')]
      const [list, message, footer] = await Promise.all(parts.map(async (part) => (await part.boundingBox())!))
      expect([list.y + list.height, message.y + message.height]).toEqual([message.y, footer.y])
      const place = await scrolled()
      await keeper.button('Refresh').click()
      await expect(keeper.panel).toContainText('Just refreshed')
      expect(await scrolled()).toBe(place)
    })

    await test.step('a search and a sort start from the top', async () => {
      await keeper.panel.getByRole('searchbox').fill('e')
      await expect.poll(scrolled).toBe(0)
      await keeper.grid.press('End')
      await expect.poll(scrolled).toBeGreaterThan(0)
      await keeper.grid.getByRole('button', { name: 'Idle' }).click()
      await expect.poll(scrolled).toBe(0)
    })

    await keeper.headerTick.click()
    await keeper.button('Delete 500…').click()
    await keeper.dialog.getByRole('radio', { name: "Keeper's bin" }).click()
    await expect(keeper.dialog).toContainText(/Left alone: .*500/)
    await keeper.answer('Delete 500')
    await expect(keeper.dialog).toContainText(/\d+% of the work done/)
    await keeper.answer('Cancel')
    await expect(keeper.dialog).toHaveAccessibleDescription(/\d skipped$/)
    expect(sandbox.inBin().length).toBeLessThan(500)
  })
})
