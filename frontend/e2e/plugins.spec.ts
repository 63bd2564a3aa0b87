import { existsSync, readFileSync, renameSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Conversation } from '../src/shared/backend/types'
import { pick } from './support/sample'
import { writeFile } from './support/sandbox'
import { expect, test } from './support/test'

test('names the installed plugins, and imports their rules and bin once', async ({ launch, sandbox }) => {
  const all: Conversation[] = JSON.parse(sandbox.command('list', '--json')).conversations
  const binned = pick(all, (one) => one.workspace && !one.favorite)
  const starred = pick(all, (one) => one.favorite)
  const notepad = (path: string, value: unknown) =>
    writeFile(join(sandbox.home, path), '\ufeff' + JSON.stringify(value, null, 2).replaceAll('\n', '\r\n'))
  const entry = join(sandbox.home, 'session-tools', 'trash', 'e1')
  const original = join(binned.cwd!, 'plan.md')
  writeFile(join(entry, 'files', 'plan.md'), 'The plan')
  renameSync(dirname(binned.log), join(entry, 'session'))
  const files = [{ rel: 'plan.md', original }]
  notepad('session-tools/state.json', {
    locked: [starred.id],
    trash: [{ entryId: 'e1', sessionId: binned.id, title: binned.title, workspacePath: binned.cwd, files }],
  })
  notepad('profiles/web/package.json', { dependencies: { '@local/session-manager': '1', 'dsh-auto-archive': '1' } })
  notepad('auto-archive/config.json', { autoArchive: { enabled: true, idleDays: 21, checkIntervalMinutes: 0 } })
  notepad('sessions/.session-manager-pending-delete.json', { version: 1, sessions: [{ id: starred.id }] })

  const keeper = await launch()
  await keeper.show('Quick start')
  const section = keeper.panel.getByRole('region', { name: 'Coming from the plugins' })
  await expect(section).toContainText('alerts come twice')
  await expect(section).toContainText(`${starred.title}It ignores the star or lock`)
  await expect(section).toContainText('Idle days before archiving: 14 → 21')
  await expect(section).toContainText('autoArchive.checkIntervalMinutes cannot be 0')
  await expect(section).toContainText('1 lock from session-tools')
  await keeper.expectAccessible()
  await section.getByRole('button', { name: 'Copy command' }).first().click()
  await expect.poll(keeper.clipboard).toBe('dsh plugin --profile web remove "dsh-auto-archive"')

  const importButtons = section.getByRole('button', { name: 'Import' })
  for (const left of [2, 1, 0]) {
    await importButtons.first().click()
    await expect(importButtons).toHaveCount(left)
  }
  expect(JSON.parse(sandbox.command('config', 'get', '--json'))).toMatchObject({
    autoArchive: false,
    autoArchiveIdleDays: 21,
    autoArchiveCheckMinutes: 30,
  })

  sandbox.command('bin', 'restore', binned.id, '--yes')
  expect(existsSync(binned.log)).toBe(true)
  expect(readFileSync(original, 'utf8')).toBe('The plan')
  await keeper.show('Settings')
  await expect(section).toContainText('dsh-auto-archive is still installed')
  await expect(importButtons).toHaveCount(0)
})
