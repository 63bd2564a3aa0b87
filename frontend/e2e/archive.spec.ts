import { existsSync, readFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { idleOver, idsOf, isCandidate, pick } from './support/sample'
import { expect, test } from './support/test'

test('archives the ticked candidates with their snapshots, and Undo brings both back', async ({ keeper, sandbox }) => {
  const candidates = (await keeper.conversations()).filter(isCandidate)
  const ticked = candidates.filter(({ favorite }) => !favorite)
  const snapshot = pick(await keeper.snapshots(), ({ id, favorite }) => !favorite && idsOf(ticked).includes(id))
  const before = sandbox.archivedIds()

  await keeper.show('Batch archive')
  await keeper.expectRows(candidates.length)
  await expect(keeper.row(pick(candidates, ({ favorite }) => favorite)).getByRole('checkbox')).not.toBeChecked()
  await keeper.button(`Archive ${ticked.length}`).click()
  await expect(keeper.messages).toContainText(`Archived ${ticked.length} conversations.`)
  await keeper.expectRows(candidates.length - ticked.length)
  expect(sandbox.archivedIds().sort()).toEqual([...before, ...idsOf(ticked)].sort())
  expect(existsSync(snapshot.path)).toBe(false)
  expect(sandbox.inTrash()).toEqual([])
  await keeper.expectAccessible()

  await test.step('an Escape that something else uses leaves the offer', async () => {
    const { keyboard } = keeper.page
    await keeper.show('Delete archived')
    await keeper.panel.getByRole('searchbox').fill('no such title')
    await keyboard.press('Escape')
    await keeper.choose(ticked[0], 'Delete…')
    await keeper.dialog.press('Escape')
    await keeper.row(ticked[0]).click({ button: 'right' })
    await keeper.page.getByRole('menu').press('Escape')
    await keeper.choose(ticked[0], 'Read')
    await keeper.panel.getByRole('region', { name: 'Conversation' }).press('Escape')
    await keeper.show('Batch archive')
  })

  await keeper.messages.getByRole('button', { name: 'Undo' }).click()
  await expect(keeper.grid).toBeFocused()
  await keeper.expectRows(candidates.length)
  expect(sandbox.archivedIds()).toEqual(before)
  expect(existsSync(snapshot.path)).toBe(true)

  await test.step('dismissing the offer sends the snapshots on to the Trash', async () => {
    await keeper.button(`Archive ${ticked.length}`).click()
    await expect(keeper.messages).toContainText('Archived')
    await keeper.messages.getByRole('button', { name: 'Dismiss' }).last().click()
    await expect.poll(sandbox.inTrash).not.toEqual([])
    await expect.poll(sandbox.inBin).toEqual([])
  })
})

test("keeps snapshots when the switch is off, and always from a row's menu", async ({ keeper, sandbox }) => {
  const candidates = (await keeper.conversations()).filter(isCandidate)
  const snapshots = await keeper.snapshots()
  const snapshot = pick(snapshots, ({ id, favorite }) => !favorite && idsOf(candidates).includes(id))
  await keeper.show('Batch archive')
  await keeper.choose(snapshot, 'Archive')
  await expect.poll(sandbox.archivedIds).toContain(snapshot.id)
  await keeper.messages.getByRole('button', { name: 'Undo' }).click()
  await expect(keeper.messages).toContainText('Undone.')

  const recycles = keeper.panel.getByRole('checkbox', { name: 'Also recycle their snapshots' })
  await recycles.click()
  await expect(recycles).not.toBeChecked()
  await keeper.button(/^Archive \d/).click()
  await expect(keeper.messages).toContainText('Archived')
  expect(sandbox.archivedIds()).toContain(snapshot.id)
  expect(snapshots.filter(({ path }) => !existsSync(path))).toEqual([])

  await test.step('switching it back on needs an acknowledgement', async () => {
    await recycles.click()
    await keeper.answer('Cancel')
    await expect(recycles).not.toBeChecked()
    await recycles.click()
    await keeper.answer('I understand')
    await expect(recycles).toBeChecked()
  })
})

test('follows the threshold, and exports the list', async ({ keeper, sandbox, page }) => {
  const all = await keeper.conversations()
  const amount = keeper.panel.getByRole('spinbutton')
  await keeper.show('Batch archive')

  await amount.fill('3650')
  await expect(keeper.panel).toContainText('Nothing has been idle for that long')
  await keeper.button('Export list').press('Tab')
  await expect(keeper.button(/^Archive$/)).toBeFocused()
  await expect(page.getByRole('tooltip')).toHaveText('Tick at least one row first.')
  await keeper.expectAccessible()
  await amount.focus()
  await keeper.button(/^Archive$/).click({ force: true })
  await expect(page.getByRole('tooltip')).toBeVisible()
  await amount.fill('0')
  await expect(keeper.panel.getByRole('alert')).toHaveText('Enter a whole number from 1 to 3,650.')

  await amount.fill('24')
  await test.step('the drop-down is drawn by the page, in its theme, and works by keyboard', async () => {
    const unit = keeper.panel.getByRole('combobox', { name: 'Unit' })
    await page.emulateMedia({ colorScheme: 'dark' })
    await unit.press('ArrowDown')
    await expect(page.getByRole('option', { name: 'days' })).toBeFocused()
    await expect(page.getByRole('listbox', { name: 'Unit' })).toHaveCSS('background-color', 'rgb(30, 32, 36)')
    await page.keyboard.press('ArrowUp')
    await expect(page.getByRole('option', { name: 'hours' })).toBeFocused()
    await page.keyboard.press('Enter')
    await expect(unit).toBeFocused()
    for (const text of ['days', 'hours']) {
      await page.keyboard.press(text[0])
      await expect(unit).toHaveText(text)
    }
  })
  const listed = all.filter((conversation) => conversation.candidate && idleOver(1, conversation))
  await keeper.expectRows(listed.length)

  await keeper.grid.getByRole('button', { name: 'Name' }).click()
  const hints = await keeper.column('name').evaluateAll((names) => names.map((name) => name.getAttribute('title')!))
  await keeper.button('Export list').click()
  await keeper.messages.getByRole('button', { name: 'Copy path' }).click()
  await expect(keeper.messages).toContainText('Copied')
  const path = await keeper.clipboard()
  const bytes = readFileSync(path)
  const text = bytes.toString(bytes[0] === 0xff ? 'utf16le' : 'utf8')
  expect(text.trim().split('\n')).toHaveLength(listed.length + 1)
  const exported = text.split('\n').map((line) => line.split('\t')[1])
  expect(exported.slice(1, hints.length + 1)).toEqual(hints.map((hint) => hint.split('\n').at(-1)))
  expect(text).toContain(pick(listed, ({ title }) => /\p{Script=Han}/u.test(title ?? '')).title)
  await keeper.messages.getByRole('button', { name: 'Open location' }).click()
  await expect.poll(sandbox.revealed).toBe(dirname(path))
  await keeper.grid.press('Escape')
  await keeper.grid.press('Escape')
  await expect(keeper.messages).toBeEmpty()
})
