import { once } from 'node:events'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { isCandidate, isDeletable, pick } from './support/sample'
import { writeFile } from './support/sandbox'
import { expect, test } from './support/test'

test('queues changes while DSH runs, and applies those still wanted when it exits', async ({ launch, sandbox }) => {
  // The queue waits ten seconds after DSH has gone.
  test.slow()
  const stopDsh = sandbox.startIdleDsh()
  const keeper = await launch()
  const all = await keeper.conversations()
  const [kept, cancelled, renamed] = all.filter(isCandidate)
  const doomed = pick(all, (conversation) => isDeletable(conversation) && !conversation.undeletable)
  const registry = readFileSync(sandbox.registryFile)
  await expect(keeper.statusBar).toContainText('Changes wait for DSH')

  await keeper.show('Batch archive')
  for (const conversation of [kept, cancelled]) {
    await keeper.choose(conversation, 'Archive')
    await expect(keeper.row(conversation)).toContainText('Queued: Archive')
    await expect(keeper.messages).toContainText('It applies when DSH exits or connects.')
  }
  await keeper.show('Delete archived')
  await keeper.choose(doomed, 'Delete…')
  await expect(keeper.dialog).toContainText('confirming queues this change')
  await keeper.confirm('Delete 1', '1 queued')
  await expect(keeper.row(doomed)).toContainText('Queued: Delete to the Trash')

  sandbox.command('rename', '--yes', renamed.id, 'A better title')
  await keeper.statusBar.getByRole('button', { name: '4 queued' }).click()
  await expect(keeper.row(renamed)).toContainText(`${renamed.title}Rename to “A better title”`)
  for (const conversation of [cancelled, renamed]) await keeper.tick(conversation)
  await keeper.button('Cancel 2').click()
  await keeper.expectRows(2)
  await expect(keeper.messages).toBeEmpty()
  await keeper.choose(doomed, 'Add to favourites')
  await keeper.expectAccessible()
  expect(readFileSync(sandbox.registryFile)).toEqual(registry)

  await stopDsh()
  await expect(keeper.panel).toContainText('No change is waiting.', { timeout: 60_000 })
  await expect(keeper.statusBar).toContainText('DSH is closed')
  expect(sandbox.archivedIds()).toContain(kept.id)
  expect(sandbox.archivedIds()).not.toContain(cancelled.id)

  await test.step('the delete was skipped, because its conversation was starred meanwhile', async () => {
    expect(existsSync(doomed.log)).toBe(true)
    await expect(keeper.panel).toContainText(`1 queued change did not runDelete “${doomed.title}”`)
    await expect(keeper.statusBar).toContainText('0 queued 1 did not run')
    await keeper.button('Dismiss').click()
    await expect(keeper.panel).not.toContainText('did not run')
  })
})

test('shows cleanups and restores as queued, under one name, until they have run', async ({ launch, sandbox }) => {
  // A file in the Trash's place keeps the cleanup's entry in the bin, with the system's refusal.
  writeFile(sandbox.trash, '')
  sandbox.command('clean', '--kind', 'leftover', '--yes')
  const stopDsh = sandbox.startIdleDsh()
  const keeper = await launch()
  const ghost = pick(await keeper.findings(), ({ kind, advice }) => kind === 'ghost-cache' && advice === 'delete')
  const name = 'Ghost records and leftovers'

  await keeper.show('Auto-archive')
  await keeper.panel.getByRole('checkbox', { name: 'Archive conversations that are idle' }).click()
  await expect(keeper.dialog).toHaveAccessibleDescription(/^As things stand, a run would change nothing. \d+ are left/)
  await keeper.answer('Cancel')

  sandbox.command('clean', '--to', 'permanent', '--yes', ghost.id!)
  await keeper.show('Cache & ungrouped')
  await keeper.panel.getByRole('radio', { name: 'Ghost records' }).click()
  await expect(keeper.row(ghost)).toContainText('Queued: Delete permanently')
  await expect(keeper.row(ghost).getByRole('checkbox')).not.toBeChecked()

  await keeper.show('Bin')
  await expect(keeper.rows).toContainText(/The Trash did not take it.* a file stands where a folder should be/)
  await keeper.rows.getByRole('checkbox').click()
  await keeper.button('Restore 1').click()
  await expect(keeper.dialog.getByRole('listitem')).toContainText(name)
  await keeper.closeResult('1 queued')
  await expect(keeper.rows).toContainText('Queued: Restore')
  await keeper.showQueue()
  await expect(keeper.rows).toHaveText([/Delete permanently/, new RegExp(`${name}.*Restore`)])

  await keeper.button('Cancel all').click()
  await keeper.show('Bin')
  await expect(keeper.rows).not.toContainText('Queued')
  await keeper.rows.getByRole('checkbox').check()
  await keeper.button('Restore 1').click()
  await expect(keeper.dialog).toContainText('1 change is queued')
  await stopDsh()
  sandbox.command('queue', 'run')
  await expect(keeper.dialog).not.toContainText('is queued')
  await keeper.closeResult('1 no longer queued')
})

test('shows how far another process has run the queue, and cancels the rest at once', async ({ launch, sandbox }) => {
  sandbox.startIdleDsh()
  const keeper = await launch()
  const [begun, ...rest] = (await keeper.conversations()).filter(isCandidate).slice(0, 3)
  sandbox.command('archive', '--yes', begun.id, ...rest.map(({ id }) => id))
  await keeper.statusBar.getByRole('button', { name: '3 queued' }).click()

  // This is what a run shows of itself while it works on its first item.
  const [lock, file] = ['keeper.lock', 'queue.json'].map((name) => join(sandbox.home, 'keeper', name))
  await once(sandbox.start('flock', ['--no-fork', lock, 'sh', '-c', 'echo held; exec sleep 600'], {}).stdout, 'data')
  const queue = JSON.parse(readFileSync(file, 'utf8'))
  queue.items[0].begun = true
  writeFileSync(file, JSON.stringify(queue))

  await expect(keeper.panel).toContainText('The queue is running: 1 of 3.')
  await expect(keeper.statusBar).toContainText('Running the queue: 1 of 3')
  await expect(keeper.row(begun)).toContainText('Begun')
  await keeper.expectAccessible()
  for (const conversation of rest) await keeper.tick(conversation)
  await keeper.button('Cancel 2').click()
  await keeper.expectRows(1)
})
