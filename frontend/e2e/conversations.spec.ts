import { existsSync, readFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { idsOf, isCandidate, isListed, pick } from './support/sample'
import { writeFile } from './support/sandbox'
import { expect, test } from './support/test'
import type { KeeperWindow } from './support/window'

/** A conversation that created one file and edited another, found by its row in the Conversations panel. */
async function findWriter(keeper: KeeperWindow) {
  const all = await keeper.conversations()
  const { items } = await keeper.preview({
    action: 'delete',
    ids: all.filter(isListed).map(({ id }) => id),
    withFiles: true,
  })
  const isEdited = (file: (typeof items)[number]['files'][number]) => file.offered && file.status === 'skipped'
  const { id, files } = pick(
    items,
    ({ files }) => files.some(isEdited) && files.some(({ status }) => status === 'planned'),
  )
  await keeper.show('Conversations')
  await keeper.panel.getByRole('searchbox').fill(id)
  const writer = pick(all, (conversation) => conversation.id === id)
  return {
    writer,
    elsewhere: pick(all, ({ workspace }) => workspace && workspace !== writer.workspace),
    created: pick(files, ({ status }) => status === 'planned').path,
    edited: pick(files, isEdited).path,
  }
}

test('acts on a whole workspace, and states what a lock and a star kept back', async ({ keeper, sandbox }) => {
  const all = (await keeper.conversations()).filter(isListed)
  const locked = pick(all, (conversation) => isCandidate(conversation) && !conversation.favorite)
  const members = all.filter(({ workspace }) => workspace === locked.workspace)
  const spared = members.filter(({ id, favorite }) => favorite || id === locked.id)
  const filter = (name: string) => keeper.panel.getByRole('checkbox', { name, exact: true })
  await keeper.show('Conversations')
  await keeper.expectRows(new Set(all.map(({ workspace }) => workspace)).size)

  await keeper.group(locked.workspace!).getByRole('checkbox').click()
  await keeper.button(/^Lock$/).click()
  await expect(keeper.messages).toContainText(`Locked ${members.length} conversations.`)
  await filter('Locked').check()
  await keeper.expectRows(members.length + 1)
  await expect(keeper.row(locked)).toContainText('Locked')
  await keeper.tick(locked)
  await keeper.button('Unlock').click()
  await keeper.expectRows(2)
  await keeper.expectAccessible()

  await test.step('a lock does not block archiving', async () => {
    await keeper.tick(locked)
    await keeper.button(/^Archive$/).click()
    await expect(keeper.messages).toContainText('Archived 1 conversation.')
    expect(sandbox.archivedIds()).toContain(locked.id)
    await keeper.panel.getByRole('radio', { name: 'Not archived' }).click()
    await expect(keeper.panel).toContainText('No conversation matches')
    await keeper.panel.getByRole('radio', { name: 'All' }).click()
  })

  await filter('Locked').uncheck()
  await keeper.button('Delete…').click()
  await expect(keeper.dialog).toContainText(/locked/i)
  const deleted = members.length - spared.length
  await keeper.confirm(`Delete ${deleted}`, `${deleted} done · ${spared.length} skipped`)
  expect(idsOf(members.filter(({ log }) => existsSync(log)))).toEqual(idsOf(spared))

  await keeper.button(/^Star$/).click()
  await expect(keeper.button('Unstar')).toBeVisible()
  expect(pick(await keeper.conversations(), ({ id }) => id === locked.id).favorite).toBe(true)
})

test('deletes the ticked files too, and a restore never overwrites one', async ({ keeper }) => {
  const { writer, created, edited } = await findWriter(keeper)
  const createdText = readFileSync(created, 'utf8')
  const box = (name: string) => keeper.dialog.getByRole('checkbox', { name })

  await keeper.choose(writer, 'Delete…')
  await box('Also delete the files').check()
  await expect(box(created)).toBeChecked()
  await expect(box(edited)).not.toBeChecked()
  await box(edited).check()
  await test.step('a path that does not fit keeps its end in sight', async () => {
    const size = keeper.page.viewportSize()!
    await keeper.page.setViewportSize({ ...size, width: 400 })
    await expect(keeper.dialog.getByTitle(edited)).toBeInViewport({ ratio: 0.99 })
    await keeper.page.setViewportSize(size)
  })
  await keeper.dialog.getByRole('radio', { name: "Keeper's bin" }).click()
  await keeper.expectAccessible()
  await keeper.confirm('Delete 1', '1 done')
  expect([created, edited].filter(existsSync)).toEqual([])

  writeFile(edited, 'newer')
  await keeper.show('Bin')
  await expect(keeper.row(writer)).toContainText(/\d project files/)
  await keeper.choose(writer, 'Restore')
  await expect(keeper.dialog.getByRole('listitem').filter({ hasText: edited })).toContainText('Left alone')
  await keeper.confirm('Restore 1', '1 done')
  expect([created, edited].map((path) => readFileSync(path, 'utf8'))).toEqual([createdText, 'newer'])
  expect(existsSync(writer.log)).toBe(true)
  await expect(keeper.rows).toContainText('Other files are now at their paths.')
})

test('moves a conversation with the ticked files, and shows a collision first', async ({ keeper }) => {
  const { writer, elsewhere, created, edited } = await findWriter(keeper)
  const there = (path: string) => join(elsewhere.cwd!, relative(writer.cwd!, path))
  const text = readFileSync(created, 'utf8')
  writeFile(there(edited), 'theirs')

  await keeper.choose(writer, 'Move…')
  await expect(keeper.dialog.getByRole('button', { name: 'Move' })).toBeDisabled()
  await keeper.select(keeper.dialog.getByRole('combobox'), elsewhere.cwd!)
  await keeper.dialog.getByRole('checkbox', { name: 'Also move the files' }).check()
  await expect(keeper.dialog.getByRole('checkbox', { name: edited })).toBeDisabled()
  await expect(keeper.dialog).toContainText(there(edited))
  await keeper.confirm('Move 1', '1 done')

  await expect(keeper.group(elsewhere.workspace!)).toBeVisible()
  await expect(keeper.row(writer)).toContainText(writer.title!)
  expect([there(created), there(edited)].map((path) => readFileSync(path, 'utf8'))).toEqual([text, 'theirs'])
  expect([created, edited].filter(existsSync)).toEqual([edited])
})
