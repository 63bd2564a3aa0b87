import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { startDsh } from './support/dsh'
import { isCandidate } from './support/sample'
import { writeFile } from './support/sandbox'
import { expect, test } from './support/test'

test('a queued change leads to connecting, after which real DSH is changed and heard', async ({
  launch,
  sandbox,
  page,
}) => {
  test.slow()
  const patchFile = join(sandbox.home, 'cordis.patch.yml')
  const ownLines = '# mine\r\n[]\r\n'
  writeFile(patchFile, ownLines)
  const [dsh, keeper] = await Promise.all([startDsh(sandbox), launch()])
  const [queued, live] = (await keeper.conversations()).filter(isCandidate)
  const archivedInDsh = async (): Promise<string[]> => (await dsh.call('workspace.list')).archivedSessionIds
  await expect(keeper.statusBar).toContainText('Changes wait for DSH')
  await expect(keeper.button('Connect to DSH…')).toBeVisible()

  await keeper.show('Batch archive')
  await keeper.choose(queued, 'Archive')
  await keeper.messages.getByRole('button', { name: 'Connect to DSH…' }).click()
  await expect(keeper.dialog).toContainText(patchFile)
  const block = await keeper.dialog.getByRole('group', { name: 'The block to add' }).textContent()
  await keeper.expectAccessible()
  expect(readFileSync(patchFile, 'utf8')).toBe(ownLines)
  await keeper.dialog.getByRole('checkbox', { name: 'Start Keeper at login' }).click()
  await keeper.answer('Connect')
  await keeper.closeResult('The bridge is installed.')
  expect(readFileSync(patchFile, 'utf8').replaceAll('\r', '')).toContain(block!.replaceAll('\r', ''))
  expect(readFileSync(sandbox.loginEntry, 'utf8')).toContain('--hidden')

  await expect(keeper.statusBar).toContainText('DSH is running and connected')
  await expect.poll(archivedInDsh).toContain(queued.id)
  await keeper.choose(live, 'Archive')
  await expect(keeper.messages).toContainText('Archived 1 conversation.')
  expect(await archivedInDsh()).toContain(live.id)

  await test.step('a wait is listed, leads to DSH, and clears by itself', async () => {
    const sessionId = await dsh.begin('Tidy the shed')
    const wait = page.getByRole('region', { name: 'Alerts' }).getByRole('button', { name: 'Needs approval' })
    await expect(wait).toHaveText('Needs approval · bashTidy the shed')
    await page.setViewportSize({ width: 860, height: 540 })
    await expect(wait).toBeInViewport({ ratio: 1 })
    await keeper.expectAccessible()
    await wait.click()
    await expect.poll(sandbox.revealed).toBe(`${dsh.url}/#keeper-open=${sessionId}`)
    await dsh.call('session.cancel', { sessionId })
    await expect(wait).toHaveCount(0)
  })

  await keeper.show('Settings')
  await keeper.panel.getByRole('checkbox', { name: 'Start Keeper at login' }).uncheck()
  await keeper.button('Disconnect…').click()
  await keeper.confirm('Disconnect', 'The bridge is removed.')
  expect(readFileSync(patchFile, 'utf8')).toBe(ownLines)
  expect(existsSync(sandbox.loginEntry)).toBe(false)
  await expect(keeper.panel).toContainText('Not connected to DSH')
})

test('stores the settings of alerts and the bridge, and says what fails', async ({ keeper, sandbox }) => {
  const box = (name: string) => keeper.panel.getByRole('checkbox', { name })
  const field = (name: string) => keeper.panel.getByRole('spinbutton', { name })
  await keeper.show('Cache & ungrouped')
  await box('Hide the Ungrouped group in DSH').uncheck()

  await keeper.show('Settings')
  await box('Finished').uncheck()
  await box('Play a sound').uncheck()
  await field('Minutes until').fill('0')
  await field('Largest file').fill('32')
  await box('Recycle the snapshots of what I archive in DSH').click()
  await keeper.answer('I understand')
  await expect
    .poll(() => JSON.parse(readFileSync(join(sandbox.home, 'keeper', 'settings.json'), 'utf8')))
    .toMatchObject({
      hideUngrouped: false,
      alertFinished: false,
      alertSound: false,
      alertRepeatMinutes: 0,
      snapshotLimitMiB: 32,
      dshArchiveRecyclesSnapshots: true,
    })

  // This desktop has no notification server.
  await keeper.button('Send a test alert').click()
  await expect(keeper.messages.getByRole('alert')).toContainText('The desktop did not show the notification.')

  writeFile(join(sandbox.home, 'cordis.patch.yml'), 'name: no list\n')
  await keeper.button(/Connect/).click()
  await expect(keeper.dialog).toContainText('to be a list of entries')
  await expect(keeper.dialog.getByRole('button', { name: 'Connect' })).toBeDisabled()
})

test('shows a warning about a DSH update until it is dismissed', async ({ launch, sandbox }) => {
  const folder = dirname(JSON.parse(sandbox.command('list', '--json')).conversations[0].log)
  writeFile(join(folder, 'session.v99.jsonl.zstd'), '')
  // A fault must last 20 s to become a warning, so this one was recorded by an earlier run.
  const warnings = [{ why: { code: 'warning-format', values: { version: '99' } } }]
  writeFile(join(sandbox.home, 'keeper', 'warnings.json'), JSON.stringify({ version: 1, warnings }))
  const keeper = await launch()
  await expect(keeper.panel).toContainText('DSH now writes log format 99.')
  await keeper.button('Dismiss').click()
  await expect(keeper.panel).not.toContainText('log format 99')
})
