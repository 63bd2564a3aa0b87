import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Settings } from '../src/shared/backend/types'
import { isCandidate } from './support/sample'
import { writeFile } from './support/sandbox'
import { expect, test } from './support/test'

function another(value: Settings[keyof Settings]): string {
  if (typeof value === 'boolean') return String(!value)
  if (typeof value === 'number') return String(value + 1)
  return Array.isArray(value) ? 'abcd' : 'bin'
}

test('has the home picker, and has or leads to a control for every setting', async ({ keeper, sandbox, page }) => {
  const controls = () =>
    keeper.panel
      .locator('input, select, textarea, [role="radio"]')
      .evaluateAll((all: HTMLInputElement[]) => all.map((one) => [one.value, one.checked, one.ariaChecked]).join())
  const chosen: Record<string, string> = { backupFolder: sandbox.user, backupSchedule: 'weekly' }
  async function expectControls(settings: [string, Settings[keyof Settings]][]) {
    for (const [key, value] of settings) {
      const before = await controls()
      await page.evaluate(`go.window.Settings.Set('${key}', '${chosen[key] ?? another(value)}')`)
      await expect.poll(controls, { message: `a control shows ${key}`, intervals: [25] }).not.toBe(before)
    }
  }
  const settings = JSON.parse(sandbox.command('config', 'get', '--json')) as Settings
  // A workspace's switch needs a workspace with checkpoints, so history.spec.ts tries that one.
  const all = Object.entries(settings).filter(([key]) => key !== 'checkpointsOffIn')
  expect(all.length).toBeGreaterThan(30)

  await keeper.show('Settings')
  await expect(keeper.panel.getByRole('region', { name: 'DSH home' })).toContainText(sandbox.home)
  await expect(keeper.button(/^Choose/)).toBeVisible()
  await expectControls(all.filter(([key]) => !/^(auto|backup)/.test(key)))
  for (const [prefix, panel] of Object.entries({ auto: 'Auto-archive', backup: 'Backups' })) {
    await keeper.show('Settings')
    await keeper.button(`Open ${panel}`).click()
    await expect(keeper.panel.getByRole('heading', { level: 1 })).toHaveText(panel)
    await expectControls(all.filter(([key]) => key.startsWith(prefix)))
  }
})

test('tests itself, removes itself from DSH, and shows both in its log', async ({ launch, sandbox }) => {
  const deleted = JSON.parse(sandbox.command('list', '--json')).conversations.find(isCandidate)
  const patchFile = join(sandbox.home, 'cordis.patch.yml')
  sandbox.command('delete', deleted.id, '--to', 'bin', '--yes')
  sandbox.command('bridge', 'install', '--yes')
  writeFile(sandbox.loginEntry, '[Desktop Entry]\nExec=dsh-keeper\n')
  const keeper = await launch()
  const section = (name: string) => keeper.panel.getByRole('region', { name })
  await keeper.show('Settings')
  await expect(section('About Keeper')).toContainText(
    'Version' + JSON.parse(sandbox.command('--version', '--json')).version,
  )

  await keeper.button('Run self-test').click()
  // This desktop has no notification server.
  await expect(section('Self-test').getByRole('status').locator('.card-line')).toHaveText([
    /Trash.*DSH Keeper self-test.*Passed$/,
    /did not take the notification.*notifications are on\.Failed$/,
    /Start DSH.*Not tested$/,
  ])
  expect(sandbox.inTrash()).toEqual(['DSH Keeper self-test'])
  await section('Self-test').getByText('Technical details').click()
  await expect(section('Self-test').locator('details[open]')).toContainText('org.freedesktop.Notifications')

  await keeper.button('Remove Keeper from DSH…').click()
  await expect(keeper.dialog).toContainText(patchFile)
  await expect(keeper.dialog).toContainText(sandbox.loginEntry)
  await expect(keeper.dialog).toContainText("1 entry stays in Keeper's bin")
  await keeper.dialog.getByRole('checkbox', { name: 'First restore 1 entry' }).check()
  await expect(keeper.dialog).toContainText(deleted.title)
  await keeper.expectAccessible()
  expect([patchFile, sandbox.loginEntry, deleted.log].map(existsSync)).toEqual([true, true, false])
  await keeper.answer('Remove')
  await expect(keeper.dialog).toHaveAccessibleDescription(/^Keeper is removed from DSH/)
  await keeper.answer('Close')
  expect([patchFile, sandbox.loginEntry, deleted.log].map(existsSync)).toEqual([false, false, true])
  await expect(keeper.panel).toContainText('Not connected to DSH')
  await expect(keeper.panel.getByRole('checkbox', { name: 'Start Keeper at login' })).not.toBeChecked()

  await keeper.button('Show log…').click()
  await expect(keeper.dialog).toContainText(/msg=start version=\S+ by=tray/)
  await expect(keeper.dialog).toContainText('id=notification status=failed why=self-test-not-notified')
  await expect(keeper.dialog).toContainText('action=uninstall done=2')
  await keeper.expectAccessible()
  await keeper.answer('Close')
  const logFile = join(dirname(sandbox.preferencesFile), 'logs', 'keeper.log')
  expect(readFileSync(logFile, 'utf8')).not.toContain(deleted.title)
  expect(readFileSync(logFile, 'utf8')).not.toContain(sandbox.root)
  await section('About Keeper').getByRole('button', { name: 'Open location' }).click()
  await expect.poll(sandbox.revealed).toBe(dirname(logFile))
})
