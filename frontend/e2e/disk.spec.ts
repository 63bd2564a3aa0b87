import { createHash } from 'node:crypto'
import {
  appendFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  readFileSync,
  rmSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { zstdCompressSync } from 'node:zlib'
import { linesOf } from './support/damage'
import { expect, test } from './support/test'

const frame = (...lines: string[]) => zstdCompressSync(lines.map((line) => `${line}\n`).join(''))

test('shows where the space goes, and cleans attachments and older logs', async ({ launch, sandbox }) => {
  function store(kind: string, content: Buffer) {
    const id = createHash('sha256').update(content).digest('hex')
    const path = join(sandbox.home, 'attachments', 'v1', kind, id.slice(0, 2), id)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, content)
    utimesSync(path, 1e9, 1e9)
    return { id, path }
  }
  const image = store('objects', readFileSync(new URL('../../backend/tray/desktop/icons/app.png', import.meta.url)))
  const used = store('objects', Buffer.from('used'))
  const file = store('file-objects', Buffer.alloc(900_000, 'a'))
  const named = join(file.path.replace('file-objects', 'files'), '季度报告.pdf')
  mkdirSync(dirname(named), { recursive: true })
  linkSync(file.path, named)

  type Listed = { id: string; log: string }
  const [latest, other] = JSON.parse(sandbox.command('list', '--json')).conversations as [Listed, Listed]
  const [header, ...events] = linesOf(latest.log)
  const converted = [frame(header!.replace('"version":0', '"version":1')), frame(...events)]
  writeFileSync(join(dirname(latest.log), 'session.v1.jsonl.zstd'), Buffer.concat(converted))
  const note = { type: 'note', seq: linesOf(other.log).length - 1, time: 1, ignorable: true, data: { of: used.id } }
  appendFileSync(other.log, frame(JSON.stringify(note)))

  const keeper = await launch()
  const view = (name: string) => keeper.panel.getByRole('radio', { name, exact: true }).click()
  const part = (name: string) => keeper.panel.getByRole('listitem', { name, exact: true })
  await keeper.show('Quick start')
  await keeper.button('Disk space').click()
  await expect(keeper.panel.getByRole('listitem')).toHaveCount(
    JSON.parse(sandbox.command('disk', '--json')).parts.length,
  )
  await expect(part('Attachments')).toContainText(/88\d KB/)
  await keeper.expectAccessible()

  const sound = readFileSync(other.log)
  // The length stays, because a log that grows is a sign of DSH.
  writeFileSync(other.log, Buffer.from(sound).fill('x', sound.length - 200, sound.length - 100))
  await part('Attachments').getByRole('button', { name: 'Find unused…' }).click()
  await expect(keeper.panel).toContainText(`${other.log} cannot be read`)
  await expect(keeper.rows).toHaveCount(0)
  writeFileSync(other.log, sound)
  // A sparse file takes no space, and too long to search.
  const endless = join(sandbox.home, 'endless.db')
  writeFileSync(endless, '')
  truncateSync(endless, 2 ** 40)
  await keeper.button('Refresh').click()
  await keeper.panel.getByRole('button', { name: 'Cancel' }).click()
  await expect(keeper.panel.getByRole('alert')).toContainText('Cancelled.')
  rmSync(endless)
  await keeper.button('Try again').click()
  await keeper.expectRows(2)
  await expect(keeper.tickedRows).toHaveCount(0)
  await keeper.tick(file)
  await view('Tokens & cost')
  await view('Disk')
  await expect(keeper.tickedRows).toHaveCount(1)
  await keeper.tick(image)
  await expect(keeper.panel.getByRole('img', { name: `${image.id.slice(0, 8)}.png` })).toBeVisible()
  await keeper.button('Clean up 2').click()
  await keeper.dialog.getByRole('radio', { name: /Keeper's bin/ }).click()
  await keeper.confirm('Clean up 2', '2 done')
  await expect(keeper.panel).toContainText('Every attachment is named')
  expect([image.path, named, used.path].map(existsSync)).toEqual([false, false, true])

  await view('Older logs')
  await keeper.tick(latest)
  await keeper.button('Clean up 1').click()
  await keeper.confirm('Clean up 1', '1 done')
  expect(existsSync(latest.log)).toBe(false)

  await view('Whole home')
  await expect(part('Attachments')).toContainText('4 B')
  await part("Keeper's bin").getByRole('button', { name: 'Clean up…' }).click()
  await expect(keeper.column('name')).toHaveText(['Unused attachments'])
  await keeper.headerTick.click()
  await keeper.button('Restore 1').click()
  await keeper.closeResult('1 done')
  expect([image.path, named].map(existsSync)).toEqual([true, true])
})
