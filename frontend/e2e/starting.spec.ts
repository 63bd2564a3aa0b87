import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { builtProgram } from './support/processes'
import { writeFile } from './support/sandbox'
import { expect, test } from './support/test'

const manifestOf = (...bundles: string[]) =>
  JSON.stringify(
    { dsh: { profile: { bundles: ['@deepseek-ai/dsh-base', '@deepseek-ai/dsh-web-app', ...bundles] } } },
    null,
    2,
  )

test('finds the plugin that stops real DSH, switches it off and on, and goes back to a restore point', async ({
  keeper,
  sandbox,
}) => {
  test.slow()
  const profile = join(sandbox.home, 'profiles', 'web')
  const plugin = join(profile, 'node_modules', 'dsh-weather')
  const patch = '- id: llm-pi-ai\n  disabled: true\n'
  const files = { 'profiles/web/package.json': btoa(manifestOf()), 'profiles/web/cordis.patch.yml': btoa(patch) }
  const script = join(builtProgram('KEEPER_TEST_DSH'), 'node_modules', '@deepseek-ai', 'dsh', 'lib', 'bin.js')
  const point = {
    id: 'p',
    profile: 'web',
    startedAt: Date.now(),
    runtime: builtProgram('KEEPER_TEST_NODE'),
    script,
    files,
  }
  writeFile(join(sandbox.home, 'keeper', 'restore-points.json'), JSON.stringify({ version: 1, points: [point] }))
  writeFile(join(plugin, 'package.json'), '{"type": "module", "dsh": {"bundle": {"patch": "patch.yml"}}}')
  writeFile(join(plugin, 'patch.yml'), '- insert: [{id: weather, name: dsh-weather}]\n')
  writeFile(join(plugin, 'index.js'), "export function apply() { throw new Error('no forecast today') }\n")
  writeFile(join(profile, 'package.json'), manifestOf('dsh-weather'))
  writeFile(join(profile, 'cordis.patch.yml'), `${patch}- id: weather\n  config:\n    word: hunter2\n`)
  await keeper.show('Doctor')
  await keeper.button('Refresh').click()
  await expect(keeper.panel).toContainText('Starting DSH has not been tried')
  await expect(keeper.panel).toContainText('2 configuration files have changed since DSH last started well')

  const boots = { timeout: 240_000 }
  await keeper.button('Try to start DSH').click()
  await expect(keeper.panel.getByRole('group', { name: 'What DSH printed' })).toContainText('no forecast today', boots)
  await expect(keeper.panel).toContainText('Reading the files shows no cause')
  await keeper.button('Find the plugin').click()
  await expect(keeper.panel).toContainText('The copy starts without dsh-weather.', boots)
  await keeper.expectAccessible()
  await keeper.button('Switch off…').click()
  await keeper.confirm('Switch', '1 done')
  await expect(keeper.panel).toContainText('Starting DSH has not been tried')

  await keeper.button('Plugins…').click()
  await expect(keeper.dialog).toContainText('dsh-weatherProfile webOff')
  await keeper.expectAccessible()
  await keeper.answer('Switch on…')
  await keeper.confirm('Switch', '1 done')
  expect(readFileSync(join(profile, 'package.json'), 'utf8')).toBe(manifestOf('dsh-weather'))

  await keeper.button('Show changes…').click()
  await expect(keeper.dialog).toContainText('"dsh-weather"')
  await expect(keeper.dialog).toContainText('word: •••')
  await keeper.expectAccessible()
  await keeper.answer('Go back…')
  await keeper.confirm('Go back', '1 done')
  expect(readFileSync(join(profile, 'cordis.patch.yml'), 'utf8')).toBe(patch)
  await expect(keeper.panel).not.toContainText('have changed since')
})
