import { existsSync, readFileSync, rmSync } from 'node:fs'
import { pick } from './support/sample'
import { expect, test } from './support/test'

test('follows its advice for each ungrouped conversation', async ({ keeper, sandbox }) => {
  const findings = await keeper.findings()
  const ungrouped = findings.filter(({ kind }) => kind === 'ungrouped')
  const advised = ungrouped.filter(({ advice }) => advice !== 'manual')
  const stray = pick(ungrouped, ({ advice }) => advice === 'attach')
  await expect(keeper.sidebar.getByRole('button', { name: 'Cache & ungrouped' })).toContainText(String(findings.length))
  await keeper.show('Cache & ungrouped')
  await expect(keeper.row(stray)).toContainText(`Attach${stray.detail}`)

  await keeper.button(`Clean up ${advised.length}…`).click()
  await keeper.confirm(`Clean up ${advised.length}`, `${advised.length} done`)
  await keeper.expectRows(ungrouped.length - advised.length)
  expect(JSON.stringify(sandbox.registry().tables.workspaces)).toContain(stray.id)
  expect(sandbox.archivedIds()).toContain(pick(ungrouped, ({ advice }) => advice === 'archive').id)
})

test('removes ghost records and leftovers, and spares marked ghosts when asked', async ({ keeper, sandbox }) => {
  const findings = await keeper.findings()
  const ghosts = findings.filter(({ kind }) => kind === 'ghost-cache')
  const marked = pick(ghosts, ({ archived, pinned }) => archived || pinned)
  const unmarked = ghosts.filter(({ archived, pinned }) => !archived && !pinned)
  const leftovers = findings.filter(({ kind }) => kind === 'leftover')
  const isCached = ({ id, path }: (typeof ghosts)[number]) =>
    existsSync(path) && (path.includes(id!) || readFileSync(path, 'utf8').includes(id!))
  await keeper.show('Cache & ungrouped')

  await keeper.panel.getByRole('radio', { name: 'Ghost records' }).click()
  await expect(keeper.tickedRows).toHaveCount(ghosts.length)
  await keeper.panel.getByRole('checkbox', { name: 'Spare the ghost records' }).click()
  await expect(keeper.row(marked).getByRole('checkbox')).toBeDisabled()
  await keeper.button(`Clean up ${unmarked.length}…`).click()
  await keeper.confirm(`Clean up ${unmarked.length}`, `${unmarked.length} done`)
  expect(unmarked.filter(isCached)).toEqual([])
  expect(isCached(marked)).toBe(true)

  await keeper.panel.getByRole('radio', { name: 'Leftovers' }).click()
  await keeper.rows.first().getByRole('button', { name: 'Open location' }).click()
  await expect.poll(sandbox.revealed).toContain(sandbox.home)
  await keeper.button(`Clean up ${leftovers.length}…`).click()
  await keeper.confirm(`Clean up ${leftovers.length}`, `${leftovers.length} done`)
  await expect(keeper.panel).toContainText('There are no leftovers')
  expect(leftovers.filter(({ path }) => existsSync(path))).toEqual([])
  expect(sandbox.inTrash()).toHaveLength(2)
})

test('lists a missing folder, and leaves it to the user', async ({ keeper, page }) => {
  const { cwd } = pick(await keeper.conversations(), ({ workspace }) => workspace)
  rmSync(cwd!, { recursive: true })

  await keeper.show('Cache & ungrouped')
  await keeper.button('Refresh').click()
  await keeper.panel.getByRole('radio', { name: 'Missing folders' }).click()
  await expect(keeper.rows.getByRole('checkbox')).toBeDisabled()
  await keeper.rows.getByRole('button', { name: 'More actions' }).click()
  await expect(page.getByRole('menuitem')).toHaveText(['Relink…', 'Copy path'])
  await page.getByRole('menuitem').last().click()
  await expect.poll(keeper.clipboard).toBe(cwd)
})
