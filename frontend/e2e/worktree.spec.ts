import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { Log, text } from './support/log'
import { builtProgram } from './support/processes'
import { writeFile } from './support/sandbox'
import { expect, test } from './support/test'

const standIn = join(import.meta.dirname, '../../backend/internal/bridge/testdata/fake/main.js')

test('an archive that may cost a git worktree asks first, and offers no Undo', async ({
  launch,
  sandbox,
  page,
}, info) => {
  const id = 'session-maker'
  const path = join(sandbox.user, 'shop', '.agents', 'worktrees', 'fix-cart')
  writeFile(join(path, '.env'), 'KEY=mine')
  new Log(sandbox, id)
    .turn(text('Fix the cart'))
    .event('session/title', { title: 'Fix the cart' })
    .event('plugin:worktree/created', { path })
    .end()
    .flush()
  sandbox.command('bridge', 'install', '--yes')
  const parameters = [standIn, builtProgram('KEEPER_TEST_DSH'), sandbox.home, sandbox.user, 'desktop']
  const dsh = sandbox.start(builtProgram('KEEPER_TEST_NODE'), parameters, {})
  dsh.stdin.write(`${JSON.stringify(`[dsh.store('${id}'), dsh.worktrees.set('${id}', ${JSON.stringify(path)})]`)}\n`)
  const keeper = await launch()
  await expect(keeper.statusBar).toContainText('DSH is running and connected')
  expect(sandbox.command('archive', id)).toContain(`DSH may remove the git worktree ${path}`)

  await keeper.show('Conversations')
  await keeper.panel.getByRole('searchbox').fill(id)
  await keeper.choose({ id }, 'Archive')
  await expect(keeper.dialog).toContainText(`DSH may remove the git worktree ${path}`)
  await expect(keeper.dialog).toContainText('This cannot be undone.')
  await keeper.expectAccessible()
  await page.screenshot({ path: info.outputPath('worktree.png') })
  expect(sandbox.archivedIds()).not.toContain(id)
  expect(existsSync(path)).toBe(true)

  await keeper.answer('Archive 1')
  await keeper.closeResult('1 done')
  expect(sandbox.archivedIds()).toContain(id)
  expect(existsSync(path)).toBe(false)
  await expect(keeper.messages.getByRole('button', { name: 'Undo' })).toHaveCount(0)
})
