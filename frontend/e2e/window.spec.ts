import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { isCandidate, pick } from './support/sample'
import { expect, test } from './support/test'

test('the arrows walk the sidebar past Search, and the bell mutes', async ({ keeper, sandbox, page }) => {
  await keeper.show('Quick start')
  for (const panel of ['Search', 'Conversations']) {
    await page.keyboard.press('ArrowDown')
    await expect(keeper.panel.getByRole('heading', { level: 1 })).toHaveText(panel)
  }
  await page.getByRole('button', { name: 'Mute the sound of alerts' }).click()
  await expect.poll(() => sandbox.command('config', 'get', 'alertSound').trim()).toBe('false')
})

test('remembers the panel, language and theme', async ({ keeper, sandbox, page }) => {
  await expect(keeper.panel).toContainText(sandbox.home)
  await keeper.button('Snapshot cleanup').click()
  await keeper.button('Refresh').click()
  await expect(keeper.panel.getByRole('status')).toHaveText('Just refreshed: snapshot sizes')

  await keeper.sidebar.getByRole('button', { name: 'Quick start' }).press('ArrowUp')
  await keeper.panel.getByRole('radio', { name: 'Dark' }).click()
  await keeper.panel.getByRole('radio', { name: '简体中文' }).click()
  await expect.poll(sandbox.preferences).toMatchObject({ panel: 'settings', theme: 'dark', language: 'zh-CN' })

  await keeper.show('快照清理')
  await expect(keeper.column('idle').first()).toHaveText(/天|小时|分钟/)
  await keeper.show('设置')
  await expect.poll(sandbox.preferences).toMatchObject({ panel: 'settings' })

  await page.reload()
  await expect(keeper.panel.getByRole('heading', { level: 1 })).toHaveText('设置')
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark')
  await expect(keeper.statusBar.locator('.status-why')).toHaveText(/\p{Script=Han}/u)
})

test("follows the tray's navigation and changes made elsewhere", async ({ keeper, sandbox, page }) => {
  const conversation = pick(await keeper.conversations(), isCandidate)
  await page.evaluate('runtime.EventsEmit("navigate", "archive")')
  await expect(keeper.row(conversation)).toHaveCount(1)
  sandbox.command('archive', '--yes', conversation.id)
  await expect(keeper.row(conversation)).toHaveCount(0)
})

test('names a broken registry, and changes nothing', async ({ keeper, sandbox, page }) => {
  const conversation = pick(await keeper.conversations(), isCandidate)
  const broken = readFileSync(sandbox.registryFile, 'utf8').slice(0, 200)
  writeFileSync(sandbox.registryFile, broken)
  await keeper.statusBar.getByRole('button', { name: '1 file cannot be read' }).click()
  await expect(keeper.dialog).toContainText(sandbox.registryFile)
  await page.keyboard.press('Escape')

  await keeper.show('Delete archived')
  await expect(keeper.panel).toContainText(`${sandbox.registryFile} is not valid JSON`)

  await expect(keeper.sidebar.getByRole('button', { name: 'Doctor' })).toContainText('1')
  await keeper.show('Cache & ungrouped')
  await expect(keeper.panel.getByRole('radio')).toHaveText([/Ungrouped/, /Ghost records/, /Leftovers/])
  await keeper.show('Doctor')
  await expect(keeper.rows).toContainText('Stops DSH from starting')

  await keeper.show('Favourites')
  await keeper.panel.getByRole('checkbox', { name: 'List the other conversations too' }).click()
  await keeper.panel.getByRole('searchbox').fill(conversation.id)
  await keeper.choose(conversation, 'Archive')
  await expect(keeper.messages.getByRole('alert')).toContainText('workspace.json')
  expect(readFileSync(sandbox.registryFile, 'utf8')).toBe(broken)
})

test('draws markup in a name as text', async ({ launch, sandbox }) => {
  const markup = '<img src=x onerror="document.title=1"> $t(common.cancel)'
  const registry = sandbox.registry()
  for (const workspace of Object.values<{ title: string }>(registry.tables.workspaces)) workspace.title = markup
  writeFileSync(sandbox.registryFile, JSON.stringify(registry))
  const keeper = await launch()
  await keeper.show('Batch archive')
  await expect(keeper.column('workspace').getByText(markup).first()).toBeVisible()
  await expect(keeper.panel.locator('img')).toHaveCount(0)
})

test.describe('with no home', () => {
  test.use({ extra: null })

  test('offers the sample, and creates no ~/.dsh', async ({ keeper, sandbox, page }) => {
    const usualHome = join(sandbox.user, '.dsh')
    await expect(page.getByRole('main')).toContainText(usualHome)
    await keeper.expectAccessible()
    await page.getByRole('button', { name: 'Try the sample' }).click()
    await expect(keeper.statusBar).toContainText('Sample home')
    await keeper.show('Batch archive')
    await expect(keeper.tickedRows).not.toHaveCount(0)

    await keeper.show('Settings')
    await test.step('a disabled button gives its reason when the keyboard scrolls to it', async () => {
      await page.keyboard.press('Tab')
      const remove = keeper.button('Remove Keeper from DSH…')
      await remove.focus()
      await expect(remove).toBeInViewport()
      await expect(page.getByRole('tooltip')).toContainText('sample')
    })
    await keeper.button("Use DSH's own home").click()
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('No DSH home is open')
    expect(existsSync(usualHome)).toBe(false)
  })
})
