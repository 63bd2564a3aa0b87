import { join } from 'node:path'
import { isCandidate, isDeletable, pick } from './support/sample'
import { expect, test } from './support/test'

test('a double-click or a held key acts once, on what was under it at first', async ({ keeper, sandbox, page }) => {
  const all = await keeper.conversations()
  const ids = (...filter: string[]) => sandbox.command('list', ...filter, '--json')
  sandbox.command(
    'favorite',
    ...all
      .filter(isCandidate)
      .slice(0, 3)
      .map(({ id }) => id),
  )
  const starred = async () => (await keeper.conversations()).filter(({ favorite }) => favorite).length
  await keeper.button('Refresh').click()
  await keeper.show('Favourites')
  const before = await starred()
  await keeper.expectRows(before)
  const star = () => keeper.rows.first().getByRole('button', { name: 'Favourite' })
  await star().dblclick({ delay: 80 })
  await keeper.expectRows(before - 1)
  await expect.poll(starred).toBe(before - 1)

  await test.step('a star whose row stays is not switched back', async () => {
    const subject = pick(await keeper.conversations(), (one) => isCandidate(one) && !one.favorite)
    await keeper.panel.getByRole('checkbox', { name: 'List the other conversations too' }).click()
    await keeper.panel.getByRole('searchbox').fill(subject.id)
    await star().dblclick({ delay: 80 })
    await expect.poll(() => ids('--favorites')).toContain(subject.id)
    await expect(star()).toHaveAttribute('aria-pressed', 'true')
  })

  await test.step('the second half does not reach the row under a menu', async () => {
    await keeper.show('Delete archived')
    await keeper.rows.first().click({ button: 'right' })
    await page.getByRole('menuitem', { name: 'Copy id and log path' }).dblclick({ delay: 80 })
    await expect(keeper.messages).toContainText('Copied')
    await expect(keeper.panel.getByRole('heading', { level: 1 })).toHaveText('Delete archived')
  })

  await test.step('a held Enter opens a dialog, and does not answer it', async () => {
    await keeper.tick(pick(all, (one) => isDeletable(one) && !one.undeletable))
    await keeper.button(/^Delete 1/).focus()
    await page.keyboard.down('Enter')
    await expect(keeper.dialog.getByRole('listitem')).toHaveCount(1)
    await page.keyboard.down('Enter')
    await page.keyboard.up('Enter')
    await expect(keeper.dialog.getByRole('listitem')).toHaveCount(1)
  })
})

test('a refused value is neither saved nor used', async ({ keeper, sandbox }, testInfo) => {
  const setting = (key: string) => sandbox.command('config', 'get', key).trim()
  const archived = sandbox.archivedIds()
  await keeper.show('Batch archive')
  const days = keeper.panel.getByRole('spinbutton')
  await days.selectText()
  await days.pressSequentially('1.5', { delay: 100 })
  await keeper.button(/^Archive \d/).click()
  await expect(keeper.panel.getByRole('alert')).toContainText('Enter a whole number')
  await keeper.page.screenshot({ path: testInfo.outputPath('number.png') })
  await days.blur()
  await expect(days).toHaveValue('14')
  await expect.poll(() => setting('archiveIdleHours')).toBe('336')
  expect(sandbox.archivedIds()).toEqual(archived)

  await keeper.show('Settings')
  const limit = keeper.panel.getByRole('spinbutton', { name: 'Most conversations in one delete' })
  await limit.selectText()
  await limit.pressSequentially('2000000', { delay: 50 })
  await limit.blur()
  await expect(limit).toHaveValue('500')
  await expect.poll(() => setting('maxDeletePerRequest')).toBe('500')

  const conversation = pick(await keeper.conversations(), (one) => isDeletable(one) && !one.undeletable)
  const zip = join(sandbox.user, 'export.zip')
  sandbox.command('export', conversation.id, '--out', zip)
  sandbox.command('delete', '--yes', conversation.id)
  await keeper.show('Conversations')
  await keeper.button('Import…').click()
  await keeper.enter('Exported zip', zip)
  const confirm = keeper.dialog.getByRole('button', { name: /^Import/ })
  await expect(confirm).toBeEnabled()
  await keeper.dialog.getByRole('textbox', { name: 'Folder for' }).fill('projects')
  await confirm.click()
  await expect(keeper.dialog).toHaveAccessibleDescription('Correct or clear the folder that is marked.')
  await expect(confirm).toBeDisabled()
  await keeper.page.screenshot({ path: testInfo.outputPath('import.png') })
  await keeper.enter('Folder for', '')
  await keeper.confirm('Import 1', '1 done')
})

test('Run now follows Preview only, and a rule that was typed just before', async ({
  keeper,
  sandbox,
  page,
}, testInfo) => {
  const archived = sandbox.archivedIds()
  await keeper.show('Auto-archive')
  const previewOnly = keeper.panel.getByRole('checkbox', { name: 'Preview only' })
  await previewOnly.click()
  for (const button of ['Run now', 'Preview…']) {
    await keeper.button(button).click()
    await expect(keeper.dialog).toHaveAccessibleDescription(/^Nothing was changed.* \d+ conversations/)
    await expect(keeper.dialog.getByRole('button')).toHaveText(['Close'])
    await page.screenshot({ path: testInfo.outputPath('previewed.png') })
    await keeper.answer('Close')
  }
  expect(JSON.parse(sandbox.command('history', '--json')).runs).toMatchObject([{ mode: 'preview' }])
  expect(sandbox.archivedIds()).toEqual(archived)

  await previewOnly.click()
  // A slow disk, on which the run would start before the rule is stored.
  await page.evaluate(`{ const set = go.window.Settings.Set
    go.window.Settings.Set = (...values) => new Promise((go) => setTimeout(go, 500)).then(() => set(...values)) }`)
  await keeper.panel.getByRole('textbox', { name: 'Protected workspaces' }).fill('/')
  await keeper.button('Run now').click()
  await expect(keeper.dialog.getByRole('button', { name: 'Close' })).toBeVisible()
  expect(sandbox.archivedIds()).toEqual(archived)
})

test('Escape asks before it discards typed text', async ({ keeper, page }, testInfo) => {
  const subject = pick(await keeper.conversations(), isDeletable)
  const escape = () => page.keyboard.press('Escape')
  const question = page.getByRole('dialog', { name: 'Discard what you typed?' })
  const brief = keeper.dialog.getByRole('textbox')
  await keeper.show('Delete archived')
  await keeper.choose(subject, 'Hand over…')
  await brief.click()
  await escape()
  await expect(keeper.dialog).toHaveCount(0)

  await keeper.choose(subject, 'Hand over…')
  await brief.fill('My own brief')
  await page.mouse.click(5, 5)
  await brief.focus()
  await escape()
  await expect(question.getByRole('button', { name: 'Keep editing' })).toBeFocused()
  await page.screenshot({ path: testInfo.outputPath('discard.png') })
  await keeper.expectAccessible()
  await escape()
  await expect(brief).toHaveValue('My own brief')
  await expect(brief).toBeFocused()
  await escape()
  await question.getByRole('button', { name: 'Discard' }).click()
  await expect(keeper.dialog).toHaveCount(0)
  await expect(keeper.grid).toBeFocused()

  await keeper.show('Usage')
  await keeper.button('Prices…').click()
  await keeper.dialog.getByLabel('Currency').fill('EUR')
  await escape()
  await question.getByRole('button', { name: 'Keep editing' }).click()
  await expect(keeper.dialog.getByLabel('Currency')).toHaveValue('EUR')
})
