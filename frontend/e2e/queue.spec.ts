import { once } from 'node:events'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { isCandidate, isDeletable, pick } from './support/sample'
import { expect, test } from './support/test'

test('queues changes while DSH runs, and applies those still wanted when it exits', async ({ launch, sandbox }) => {
  // The queue waits ten seconds after DSH has gone.
  test.slow()
  const stopDsh = sandbox.startIdleDsh()
  const keeper = await launch()
  const all = await keeper.conversations()
  const [kept, cancelled] = all.filter(isCandidate)
  const doomed = pick(all, (conversation) => isDeletable(conversation) && !conversation.undeletable)
  const registry = readFileSync(sandbox.registryFile)
  await expect(keeper.statusBar).toContainText('Changes wait for DSH')

  await keeper.show('Batch archive')
  for (const conversation of [kept, cancelled]) {
    await keeper.choose(conversation, 'Archive')
    await expect(keeper.row(conversation)).toContainText('Queued: Archive')
    await expect(keeper.messages).toContainText('It applies when DSH exits.')
  }
  await keeper.show('Delete archived')
  await keeper.choose(doomed, 'Delete…')
  await expect(keeper.dialog).toContainText('confirming queues this change')
  await keeper.confirm('Delete 1', '1 queued')

  await keeper.statusBar.getByRole('button', { name: '3 queued' }).click()
  await keeper.tick(cancelled)
  await keeper.button('Cancel 1').click()
  await keeper.expectRows(2)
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
    await keeper.button('Dismiss').click()
    await expect(keeper.panel).not.toContainText('did not run')
  })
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
