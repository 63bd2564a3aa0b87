import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { idsOf, isDeletable, pick } from './support/sample'
import { writeFile } from './support/sandbox'
import { expect, test } from './support/test'

test('relinks a workspace whose folder was renamed', async ({ keeper, sandbox }) => {
  const all = await keeper.conversations()
  const { cwd } = pick(all, ({ workspace }) => workspace)
  const renamed = `${cwd} 新`
  renameSync(cwd!, renamed)
  await keeper.show('Cache & ungrouped')
  await keeper.button('Refresh').click()
  await keeper.panel.getByRole('radio', { name: 'Missing folders' }).click()
  await keeper.button('Relink…').click()

  await keeper.enter('New place of', 'projects')
  await expect(keeper.dialog.getByRole('alert')).toContainText('Enter the whole path')
  await keeper.enter('New place of', join(sandbox.root, 'nowhere'))
  await expect(keeper.dialog.getByRole('textbox')).toHaveAccessibleDescription(/no folder .*nowhere/)
  await keeper.enter('New place of', `"${renamed}"`)
  await keeper.expectAccessible()
  await keeper.answer('Relink')
  await expect(keeper.dialog).toHaveAccessibleDescription(/^\d+ done$/)
  await keeper.answer('Close')

  await expect(keeper.panel.getByRole('radio', { name: 'Missing folders' })).toHaveCount(0)
  const inFolder = (list: typeof all, folder?: string) => idsOf(list.filter((one) => one.cwd === folder))
  expect(inFolder(await keeper.conversations(), renamed)).toEqual(inFolder(all, cwd))
})

test('exports a conversation, and imports it into another folder', async ({ keeper, sandbox }) => {
  const conversation = pick(await keeper.conversations(), (one) => isDeletable(one) && !one.undeletable)
  const [zip, taken, folder] = ['export.zip', 'taken.zip', 'elsewhere'].map((name) => join(sandbox.user, name))
  writeFile(taken, 'not a zip')
  mkdirSync(folder)
  await keeper.show('Conversations')
  await keeper.panel.getByRole('searchbox').fill(conversation.id)

  const field = keeper.dialog.getByRole('textbox').first()
  await keeper.choose(conversation, 'Export…')
  await expect(field).toHaveValue(/dsh-conversations-.*\.zip$/)
  await keeper.dialog.getByRole('checkbox').check()
  const refusals = {
    [taken]: /exists already/,
    [join(folder, 'nowhere', 'a.zip')]: /There is no folder/,
    [folder]: /Add a name for the zip/,
  }
  for (const [path, refusal] of Object.entries(refusals)) {
    await field.fill(path)
    await keeper.answer('Export 1')
    await expect(field).toHaveAccessibleDescription(refusal)
    await expect(field).toHaveValue(path)
    await expect(field).toBeFocused()
  }
  await expect(keeper.dialog.getByRole('checkbox')).toBeChecked()
  await keeper.enter('Save as', ` "${zip}" `)
  await keeper.answer('Open location')
  await keeper.closeResult('1 done')
  expect(readFileSync(taken, 'utf8')).toBe('not a zip')
  await expect.poll(sandbox.revealed).toBe(sandbox.user)

  await keeper.button('Import…').click()
  await keeper.enter('Exported zip', taken)
  await expect(field).toHaveAccessibleDescription(/taken\.zip/)
  await keeper.enter('Exported zip', zip)
  await expect(keeper.dialog).toHaveAccessibleDescription(/^There is nothing to change. 1 is left alone/)
  await keeper.answer('Cancel')

  sandbox.command('delete', '--yes', conversation.id)
  rmSync(conversation.cwd!, { recursive: true })
  await keeper.button('Import…').click()
  await keeper.enter('Exported zip', zip)
  await expect(keeper.dialog.getByPlaceholder('Not on this computer')).toBeVisible()
  await keeper.enter(`Folder for ${conversation.cwd}`, `${folder}s`)
  await expect(keeper.dialog.getByRole('textbox').last()).toHaveAccessibleDescription(/There is no folder/)
  await keeper.expectAccessible()
  await keeper.enter(`Folder for ${conversation.cwd}`, folder)

  await test.step('a failure after the confirmation leads back to all that was typed', async () => {
    await expect(keeper.dialog.getByRole('button', { name: 'Import 1' })).toBeEnabled()
    renameSync(zip, `${zip} away`)
    await keeper.answer('Import 1')
    await expect(field).toHaveAccessibleDescription(/does not exist/)
    renameSync(`${zip} away`, zip)
    await field.press('Enter')
    await expect(keeper.dialog.getByRole('textbox').last()).toHaveValue(folder)
  })
  await keeper.confirm('Import 1', '1 done')
  await expect(keeper.group('elsewhere')).toBeVisible()
  expect(pick(await keeper.conversations(), ({ id }) => id === conversation.id)).toMatchObject({
    title: conversation.title,
    cwd: folder,
    archived: true,
  })
})

test('sends an entry on to the Trash, and empties the bin after a second confirmation', async ({ keeper, sandbox }) => {
  const doomed = (await keeper.conversations()).filter((one) => isDeletable(one) && !one.undeletable).slice(0, 3)
  sandbox.command('delete', '--yes', '--to', 'bin', ...doomed.map(({ id }) => id))
  await keeper.show('Bin')
  await expect(keeper.panel).toContainText(/3 entries, \d/)

  await test.step('an unreadable entry counts only for the button that can take it', async () => {
    writeFile(join(sandbox.bin, 'broken', 'manifest.json'), '{')
    await keeper.button('Refresh').click()
    await keeper.expectRows(4)
    await keeper.headerTick.click()
    await expect(keeper.button('Restore 3')).toBeVisible()
    await expect(keeper.button('Delete 4 permanently…')).toBeVisible()
    await keeper.headerTick.click()
    rmSync(join(sandbox.bin, 'broken'), { recursive: true })
    await keeper.button('Refresh').click()
    await keeper.expectRows(3)
  })

  await keeper.tick(doomed[0])
  await keeper.button('Send to the Trash…').click()
  await keeper.confirm('Send 1', '1 done')
  expect(sandbox.inTrash()).toHaveLength(1)

  await keeper.button('Empty the bin…').click()
  await keeper.answer('Delete 2…')
  expect(sandbox.inBin()).toHaveLength(2)
  await keeper.confirm('Delete permanently', '2 done')
  expect(sandbox.inBin()).toEqual([])
  expect(doomed.filter(({ log }) => existsSync(log))).toEqual([])
  await expect(keeper.button('Empty the bin…')).toBeDisabled()
})
