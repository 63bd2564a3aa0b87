import { existsSync, readFileSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { idleOver, idsOf, isDeletable, pick } from './support/sample'
import { expect, test } from './support/test'

test('sends a conversation to the Trash, and puts it back once it is restored there', async ({ keeper, sandbox }) => {
  const all = await keeper.conversations()
  const doomed = pick(all, (conversation) => isDeletable(conversation) && !conversation.undeletable)
  const log = readFileSync(doomed.log)
  await keeper.show('Delete archived')
  await keeper.expectRows(all.filter(isDeletable).length)
  await expect(keeper.tickedRows).toHaveCount(0)

  await keeper.tick(doomed)
  await keeper.button('Delete 1…').click()
  await expect(keeper.dialog).toContainText(doomed.title!)
  await expect(keeper.dialog.getByRole('radio', { name: 'Trash' })).toBeChecked()
  await keeper.expectAccessible()
  expect(existsSync(doomed.log)).toBe(true)

  await keeper.answer('Delete 1')
  await expect(keeper.dialog).toContainText('restore it there, then choose “Put back in DSH”')
  await keeper.answer('Close')
  await expect(keeper.row(doomed)).toHaveCount(0)
  expect(existsSync(doomed.log)).toBe(false)
  expect(JSON.stringify(sandbox.registry())).not.toContain(doomed.id)
  expect(sandbox.inTrash()).toHaveLength(1)

  const [entry] = sandbox.inTrash()
  renameSync(join(sandbox.trash, entry), join(sandbox.bin, entry))
  await keeper.statusBar.getByRole('button', { name: '1 back from the Trash' }).click()
  await keeper.button('Put back in DSH').click()
  await expect(keeper.dialog).toContainText('1 conversation is archived, as it was before.')
  await keeper.closeResult('1 done')
  expect(readFileSync(doomed.log)).toEqual(log)
  expect(sandbox.archivedIds()).toContain(doomed.id)
})

test('deletes permanently only after a second confirmation', async ({ keeper, sandbox }) => {
  const doomed = pick(
    await keeper.conversations(),
    (conversation) => isDeletable(conversation) && !conversation.undeletable,
  )
  await keeper.show('Delete archived')
  await keeper.choose(doomed, 'Delete…')
  await keeper.dialog.getByRole('radio', { name: 'Delete permanently' }).click()
  // After a click Chromium denies :focus-visible, as WebKit does after an arrow key.
  await expect(keeper.dialog.getByRole('radio', { checked: true })).toHaveCSS('outline-style', 'solid')
  await keeper.answer('Delete 1…')
  await expect(keeper.dialog).toContainText('This cannot be undone.')
  await expect(keeper.dialog.getByRole('button', { name: 'Back' })).toBeFocused()
  expect(existsSync(doomed.log)).toBe(true)

  await keeper.confirm('Delete permanently', '1 done')
  expect(existsSync(doomed.log)).toBe(false)
  expect([...sandbox.inTrash(), ...sandbox.inBin()]).toEqual([])
})

test("reports what lies beyond the limit, and restores and purges from Keeper's bin", async ({ keeper, sandbox }) => {
  const listed = (await keeper.conversations()).filter(isDeletable)
  const gone = () => listed.filter(({ log }) => !existsSync(log))
  await keeper.show('Settings')
  await keeper.panel.getByRole('spinbutton', { name: 'Most conversations in one delete' }).fill('2')
  await keeper.panel.getByRole('radio', { name: "Keeper's bin" }).click()
  await expect.poll(() => sandbox.command('config', 'get')).toMatch(/deleteTo\W+bin/)

  await keeper.show('Delete archived')
  await keeper.grid.getByRole('button', { name: 'Name' }).click()
  const names = await keeper.column('name').allInnerTexts()
  const free = listed.filter(({ undeletable }) => !undeletable)
  const [locked, ...others] = names.flatMap((name) => free.filter(({ title }) => title === name))
  await keeper.choose(locked, 'Lock')
  await expect(keeper.row(locked)).toContainText('Locked')
  await keeper.tick(locked)
  await expect(keeper.panel).toContainText('0 of 1 ticked can go, 0 B to free')
  await expect(keeper.button('Delete…')).toBeDisabled()
  await expect(keeper.button('Unarchive 1')).toBeEnabled()

  await keeper.headerTick.click()
  const frees = await keeper.panel.getByText(`2 of ${listed.length} ticked can go`).innerText()
  await expect(keeper.panel).toContainText(/Left alone \(\d\): It is locked\..* Only the first 2 /)
  await keeper.button('Delete 2…').click()
  await expect(keeper.dialog).toContainText(`2 conversations (${/, (.*) to free/.exec(frees)![1]})`)
  await expect(keeper.dialog.getByText('Skipped', { exact: true })).toHaveCount(listed.length - 2)
  await keeper.confirm('Delete 2', `2 done · ${listed.length - 2} skipped`)
  expect(idsOf(gone())).toEqual(idsOf(others.slice(0, 2)))
  const [restored, purged] = gone()
  expect(sandbox.inBin()).toHaveLength(2)

  await keeper.show('Bin')
  await keeper.expectAccessible()
  await keeper.tick(restored)
  await keeper.button('Restore 1').click()
  await keeper.closeResult('1 done')
  await keeper.choose(purged, 'Delete permanently…')
  await keeper.answer('Delete 1…')
  await keeper.confirm('Delete permanently', '1 done')
  await expect(keeper.panel).toContainText("Keeper's bin is empty")
  expect(gone()).toEqual([purged])
  expect([...sandbox.inTrash(), ...sandbox.inBin()]).toEqual([])
})

test('searches, ticks only what is shown, unarchives, and pre-ticks when asked', async ({ keeper, sandbox }) => {
  const listed = (await keeper.conversations()).filter(isDeletable)
  const [first, second] = listed
  const search = keeper.panel.getByRole('searchbox')
  await keeper.show('Delete archived')

  await search.fill('no such title')
  await expect(keeper.panel).toContainText('No title, id, tag or note contains “no such title”.')
  await search.fill(first.title!)
  await keeper.headerTick.click()
  await search.fill(second.id)
  await keeper.headerTick.click()
  await expect(keeper.panel).toContainText('1 ticked row is hidden by the search')
  await keeper.button('Unarchive 1').click()
  await expect.poll(sandbox.archivedIds).not.toContain(second.id)
  expect(sandbox.archivedIds()).toContain(first.id)

  await search.clear()
  await expect(keeper.tickedRows).toHaveCount(1)
  await keeper.panel.getByRole('checkbox', { name: 'Pre-tick' }).click()
  await keeper.answer('I understand')
  const old = listed.slice(2).filter((conversation) => idleOver(30, conversation) && !conversation.undeletable)
  expect(old).not.toEqual([])
  await expect(keeper.tickedRows).toHaveCount(old.length + 1)
})
