import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Locator } from '@playwright/test'
import { isDeletable, pick } from './support/sample'
import { expect, test } from './support/test'

/** The two ways in which an engine marks a key that belongs to an input method. */
async function pressInInputMethod(field: Locator, key: string) {
  for (const mark of [{ keyCode: 229 }, { isComposing: true }]) await field.dispatchEvent('keydown', { key, ...mark })
}

test("restores from a folder, and leaves an input method's keys alone", async ({ keeper, sandbox, page }, testInfo) => {
  const doomed = pick(await keeper.conversations(), (one) => isDeletable(one) && !one.undeletable)
  const log = readFileSync(doomed.log)
  sandbox.command('delete', '--yes', doomed.id)
  const folder = join(sandbox.trash, sandbox.inTrash()[0])

  await keeper.show('Bin')
  const search = keeper.panel.getByRole('searchbox')
  await search.fill('shu')
  await pressInInputMethod(search, 'Escape')
  await expect(search).toHaveValue('shu')
  await search.press('Escape')
  await expect(search).toHaveValue('')

  await keeper.statusBar.getByRole('button', { name: 'DSH is closed' }).click()
  await pressInInputMethod(keeper.dialog, 'Escape')
  await expect(keeper.dialog).toBeVisible()
  await page.keyboard.press('Escape')

  await keeper.button('Restore from a folder…').click()
  await expect(keeper.dialog).toHaveAccessibleName('Restore from a folder')
  const field = keeper.dialog.getByRole('textbox', { name: "Entry's folder" })
  await field.fill('half')
  await pressInInputMethod(field, 'Enter')
  await pressInInputMethod(field, 'Escape')
  await expect(field).toHaveAttribute('aria-invalid', 'false')
  await expect(keeper.dialog).toHaveCount(1)
  await page.screenshot({ path: testInfo.outputPath('empty.png') })

  await keeper.enter("Entry's folder", sandbox.trash)
  await expect(field).toHaveAccessibleDescription(/is not an entry of Keeper's bin/)
  await page.screenshot({ path: testInfo.outputPath('refused.png') })
  await keeper.enter("Entry's folder", folder)
  await expect(keeper.dialog).toContainText('It is archived, as it was before.')
  await page.screenshot({ path: testInfo.outputPath('preview.png') })
  await keeper.expectAccessible()
  expect(existsSync(doomed.log)).toBe(false)
  await keeper.confirm('Restore 1', '1 done')
  expect(readFileSync(doomed.log)).toEqual(log)
  expect(existsSync(folder)).toBe(true)

  await test.step('a home inside WSL, which only Windows can meet, shows as read-only', async () => {
    await page.evaluate(`{ const read = go.window.Homes.Overview
      const host = { state: 'unbridged', readOnly: true, hosts: [], why: { code: 'home-in-wsl', values: {} } }
      go.window.Homes.Overview = () => read().then((overview) => ({ ...overview, host })) }`)
    await keeper.button('Refresh').click()
    await expect(keeper.statusBar).toContainText('Read-only')
    await expect(page.getByRole('main')).toContainText("run Keeper's Linux build inside WSL")
    await page.screenshot({ path: testInfo.outputPath('wsl.png') })
  })
})
