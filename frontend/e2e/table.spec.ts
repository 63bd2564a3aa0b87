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

  await page.reload()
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

test('a damaged layout is repaired, and a narrow window scrolls sideways', async ({ launch, sandbox, page }) => {
  const columns = { order: ['time', 'colour', 'time'], widths: { name: 'wide', size: -1 } }
  writeFile(sandbox.preferencesFile, JSON.stringify({ version: 1, panel: 'archive', columns }))
  await page.setViewportSize({ width: 860, height: 540 })
  const keeper = await launch()
  await expect(captions(keeper)).toHaveText(['Time', 'Size', 'Idle', 'Name', 'Files', 'Workspace'])
  await expect(grip(keeper, 'Size')).toHaveAttribute('aria-valuenow', '60')
  expect(await keeper.grid.evaluate((grid) => grid.scrollWidth > grid.clientWidth)).toBe(true)
  await expect(keeper.rows.first().getByRole('button', { name: 'More actions' })).toBeInViewport()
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

test('the smallest window keeps the whole menu and the ticks in sight of the keyboard', async ({ keeper, page }) => {
  await page.setViewportSize({ width: 860, height: 540 })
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
    await keeper.headerTick.click()
    await keeper.button(/^Delete \d/).click()
    await keeper.dialog.getByRole('radio', { name: "Keeper's bin" }).click()
    await expect(keeper.dialog).toContainText(/Left alone: .*500/)
    await keeper.answer('Delete 500')
    await expect(keeper.dialog).toContainText(/\d+% of the work done/)
    await keeper.answer('Cancel')
    await expect(keeper.dialog).toHaveAccessibleDescription(/\d skipped$/)
    expect(sandbox.inBin().length).toBeLessThan(500)
  })
})
