import { existsSync, readFileSync } from 'node:fs'
import { emptyPatchFile, linesOf, replace, spoil, spoilable } from './support/damage'
import { expect, test } from './support/test'

test('leads from Quick start to a repair, and undoes it', async ({ keeper, sandbox }) => {
  const [patient] = spoilable(await keeper.conversations())
  const lines = linesOf(patient.log)
  spoil.oneFrame(patient.log)
  const spoiled = readFileSync(patient.log)
  const patch = emptyPatchFile(sandbox.home)
  await keeper.button('Refresh').click()
  await expect(keeper.panel).toContainText('DSH cannot start. The check found 2 faults')
  await keeper.button('Open Doctor').click()
  await expect(keeper.grid).toBeFocused()

  await keeper.row(patient).click()
  const facts = keeper.panel.getByRole('definition')
  await expect(facts).toHaveText([/first frame/, /writes the same lines again/, /^Nothing\./, patient.log])
  await keeper.expectAccessible()
  await keeper.button('Repair all…').click()
  await expect(keeper.dialog).toContainText('cordis.patch.yml holds no list.')
  await keeper.expectAccessible()
  await keeper.answer('Repair 2')
  await expect(keeper.dialog).toHaveAccessibleDescription('2 done')
  expect(linesOf(patient.log)).toEqual(lines)
  expect(readFileSync(patch, 'utf8')).toContain('[]')
  await expect(keeper.page.locator('.healthy')).toContainText('This home is healthy')

  await keeper.answer('Undo…')
  await expect(keeper.dialog).toHaveAccessibleDescription('2 entries will be restored.')
  await keeper.confirm('Restore 2', '2 done')
  await keeper.expectRows(2)
  expect(readFileSync(patient.log)).toEqual(spoiled)
  expect(readFileSync(patch, 'utf8')).toBe('')

  await test.step('the focus stays in the panel when a repair takes away its button', async () => {
    await keeper.button('Repair all…').click()
    await keeper.confirm('Repair 2', '2 done')
    await expect(keeper.button('Refresh')).toBeFocused()
  })
})

test('finds more in a deep check, mends a note only by name, and reads what it set aside', async ({
  launch,
  sandbox,
  page,
}) => {
  const [doubled, noted, lost] = spoilable(JSON.parse(sandbox.command('list', '--json')).conversations)
  spoil.unknownEvent(doubled.log)
  const lines = linesOf(doubled.log)
  spoil.writtenTwice(doubled.log)
  spoil.unknownEvent(noted.log)
  spoil.lostMiddle(lost.log)
  const keeper = await launch()
  const prompt = await page.evaluate<string>(
    `go.main.App.OpenTranscript('${lost.id}').then(({ turns }) => turns[0].prompt)`,
  )
  await keeper.show('Doctor')
  await keeper.button('Deep check').click()
  await keeper.expectRows(3)
  await expect(keeper.row(noted)).toContainText('Note')
  await keeper.row(lost).click()
  await expect(keeper.panel.getByRole('definition').nth(2)).toContainText('It leaves DSH')

  await keeper.button('Repair all…').click()
  await expect(keeper.dialog.locator('.callout')).toContainText(`${lost.title} · It leaves DSH`)
  await keeper.confirm('Repair 2', '2 done')
  expect(linesOf(doubled.log)).toEqual(lines)
  expect(existsSync(lost.log)).toBe(false)
  await expect(keeper.row(doubled)).toContainText('Note')
  await expect(keeper.button('Repair all…')).toBeDisabled()
  await keeper.row(noted).click()
  await keeper.button('Repair…').click()
  await keeper.confirm('Repair 1', '1 done')
  await keeper.expectRows(1)

  await keeper.show('Bin')
  await expect(keeper.row(lost)).toContainText('Set aside')
  await expect(keeper.row(doubled)).not.toContainText('Set aside')
  await keeper.row(lost).dblclick()
  const viewer = page.locator('.viewer')
  await expect(viewer.getByRole('heading', { level: 1 })).toHaveText(lost.title!)
  await expect(viewer.getByRole('button', { name: 'Save as Markdown' })).toBeVisible()
  await expect(viewer.getByRole('article').first()).toBeVisible()
  await expect(viewer.locator('.message-actions')).toHaveCount(0)
  await viewer.locator('header').getByRole('button', { name: 'Copy' }).click()
  await expect.poll(keeper.clipboard).toContain(prompt)
})

test('lists, archives and deletes a conversation that cannot be read', async ({ keeper, sandbox }) => {
  const [patient] = spoilable(await keeper.conversations())
  await keeper.show('Doctor')
  await expect(keeper.panel).toContainText('No damage found')
  replace(patient.log, 'not a log')
  await keeper.button('Refresh').click()
  await keeper.choose(patient, 'Archive')
  await expect.poll(sandbox.archivedIds).toContain(patient.id)

  await keeper.show('Delete archived')
  await expect(keeper.row(patient).getByText('Problem')).toHaveAttribute('title', new RegExp(patient.id))
  await keeper.choose(patient, 'Delete…')
  await keeper.confirm('Delete 1', '1 done')
  await keeper.show('Doctor')
  await expect(keeper.panel).toContainText('No damage found')
})

test('calls the home healthy only while no log has changed since the deep check', async ({ keeper }) => {
  const [patient] = spoilable(await keeper.conversations())
  const healthy = keeper.page.locator('.healthy')
  await keeper.show('Doctor')
  await keeper.button('Deep check').click()
  await expect(healthy).toContainText(/This home is healthy.*every log \(\d+\)/)
  spoil.writtenTwice(patient.log)
  await expect(healthy).toContainText('No damage in what was checked')
  await expect(keeper.panel).toContainText('It does not cover 1 log as it is now.')
  await keeper.button('Deep check').click()
  await keeper.expectRows(1)
})
