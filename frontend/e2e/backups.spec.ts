import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { damageable, replace } from './support/damage'
import { writeFile } from './support/sandbox'
import { expect, test } from './support/test'

test('sets backups up, and restores a deleted conversation into another folder', async ({ keeper, sandbox }) => {
  const [drive, elsewhere] = ['drive', 'elsewhere'].map((name) => join(sandbox.user, name))
  const [conversation] = damageable(await keeper.conversations()).filter(({ undeletable }) => !undeletable)
  mkdirSync(elsewhere)
  await keeper.show('Quick start')
  await keeper.button('Set up backups').click()
  await expect(keeper.button('Back up now')).toBeDisabled()
  const folder = keeper.panel.getByRole('textbox', { name: 'Folder for backups' })
  for (const path of [join(sandbox.home, 'backups'), drive]) {
    await folder.fill(path)
    await folder.press('Enter')
    if (path !== drive) await expect(keeper.messages).toContainText("is inside DSH's home")
  }
  await expect(keeper.messages).toBeEmpty()
  await keeper.button('Back up now').click()
  await expect(keeper.panel.getByRole('status').last()).toContainText(/^Backed up \d+ conversations/)
  await keeper.panel.getByRole('radio', { name: 'Daily' }).click()
  await expect(keeper.panel).toContainText(/Last backup: .* · Next: /)
  await keeper.expectAccessible()

  sandbox.command('delete', '--yes', '--to', 'permanent', conversation.id)
  await keeper.panel.getByRole('radio', { name: 'Backups' }).click()
  await keeper.expectRows(1)
  await keeper.expectAccessible()
  await keeper.button(/^Browse \d+ conversations/).click()
  await keeper.panel.getByRole('searchbox').fill(conversation.id)
  await expect(keeper.row(conversation)).toContainText('Not in DSH')
  await keeper.tick(conversation)
  await keeper.button('Restore 1…').click()
  await keeper.enter(`Folder for ${conversation.cwd}`, elsewhere)
  await expect(keeper.dialog).toContainText(`Its folder here is ${elsewhere}`)
  await keeper.expectAccessible()
  await keeper.confirm('Restore 1', '1 done')
  await expect(keeper.row(conversation)).not.toContainText('Not in DSH')

  await keeper.button('All backups').click()
  await keeper.button('Verify').click()
  await expect(keeper.panel).toContainText('1 backup was read back')
  rmSync(join(drive, readdirSync(drive)[0], 'latest', 'storages', 'workspace.json'))
  await keeper.button('Verify').click()
  await expect(keeper.panel).toContainText('workspace.json is missing from the backups')

  renameSync(drive, `${drive} away`)
  await keeper.button('Back up now').click()
  await expect(keeper.panel).toContainText('Connect their drive')
  expect(existsSync(drive)).toBe(false)
})

test('restores the configuration from another folder, and a log through Doctor', async ({ keeper, sandbox }) => {
  const [drive, settings] = [join(sandbox.user, 'drive'), join(sandbox.home, 'settings.yaml')]
  const [conversation] = damageable(await keeper.conversations())
  const sound = readFileSync(conversation.log)
  writeFile(settings, 'old: true\n')
  const schedule = join(sandbox.home, 'storages', 'schedule.json')
  const tasks = { n: { target: { kind: 'new', create: {} }, record: { id: 'n', title: 'Nightly' } } }
  writeFile(schedule, JSON.stringify({ unit: { name: 'schedule', version: 2 }, global: null, tables: { tasks } }))
  sandbox.command('backup', 'create', '--to', drive)
  rmSync(schedule)
  writeFile(settings, 'old: false\n')
  replace(conversation.log, '\0no log')

  await keeper.show('Doctor')
  await expect(keeper.row(conversation)).toContainText('Sound copy in a backup')
  await keeper.row(conversation).click()
  await keeper.expectAccessible()
  await keeper.button('Restore that copy…').click()
  await keeper.confirm('Restore 1', '1 done')
  expect(readFileSync(conversation.log)).toEqual(sound)

  await keeper.show('Backups')
  await keeper.button('Look in another folder').click()
  await keeper.panel.getByRole('textbox').fill(drive)
  await keeper.panel.getByRole('textbox').press('Enter')
  await keeper.rows.first().dblclick()
  await keeper.button('Restore the configuration…').click()
  await expect(keeper.dialog).toContainText('settings.yaml')
  await keeper.confirm('Restore 1', '1 done')
  expect(readFileSync(settings, 'utf8')).toBe('old: true\n')
  await keeper.button('Restore everything…').click()
  await expect(keeper.dialog).toContainText('come back paused, for you to resume in DSH: Nightly')
  await keeper.confirm('Restore 1', /^1 done · \d+ skipped$/)
  expect(readFileSync(schedule, 'utf8')).toContain('"paused"')
  await keeper.show('Bin')
  await expect(keeper.rows.filter({ hasText: 'What a restore from a backup' })).toHaveCount(3)
})
