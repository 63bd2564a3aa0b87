import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Log, text } from './support/log'
import { isCandidate, pick } from './support/sample'
import { writeFile } from './support/sandbox'
import { expect, test } from './support/test'

test('remembers the panel, language and theme', async ({ keeper, sandbox, page }) => {
  await expect(keeper.panel).toContainText(sandbox.home)
  await page.getByRole('button', { name: 'Mute the sound of alerts' }).click()
  await expect.poll(() => sandbox.command('config', 'get', 'alertSound').trim()).toBe('false')
  await keeper.button('Snapshot cleanup').click()
  await keeper.button('Refresh').click()
  await expect(keeper.panel.getByRole('status')).toHaveText('Just refreshed: snapshot sizes')

  await keeper.sidebar.getByRole('button', { name: 'Doctor' }).press('ArrowDown')
  await keeper.panel.getByRole('radio', { name: 'Dark' }).click()
  await keeper.panel.getByRole('radio', { name: '简体中文' }).click()
  await expect.poll(sandbox.preferences).toMatchObject({ panel: 'settings', theme: 'dark', language: 'zh-CN' })

  await keeper.show('快照清理')
  await expect(keeper.column('idle').first()).toHaveText(/天|小时|分钟/)
  await keeper.show('设置')
  await expect.poll(sandbox.preferences).toMatchObject({ panel: 'settings' })

  await keeper.reload()
  await expect(keeper.panel.getByRole('heading', { level: 1 })).toHaveText('设置')
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark')
  await expect(keeper.statusBar.locator('.status-why')).toHaveText(/\p{Script=Han}/u)
})

test('follows changes made elsewhere', async ({ keeper, sandbox }) => {
  const conversation = pick(await keeper.conversations(), isCandidate)
  await keeper.show('Batch archive')
  await expect(keeper.row(conversation)).toHaveCount(1)
  sandbox.command('archive', '--yes', conversation.id)
  await expect(keeper.row(conversation)).toHaveCount(0)
})

// A new window is a new page, with only what the last one handed over.
test('comes back as it was left', async ({ launch, sandbox, page }) => {
  const log = new Log(sandbox, 'long')
  const link = 'https://example.org/wiki/Go_(game)/~ann'
  for (let turn = 1; turn <= 40; turn++)
    log
      .turn(text(`Question ${turn}`))
      .reply(text(`${'A line.\n\n'.repeat(20)}[Answer ${turn}](<${link}>)`))
      .end()
  log.flush()
  const keeper = await launch()
  const reopen = async (awaited: string) => {
    await expect.poll(() => page.evaluate('go.window.Resume.Kept().then(JSON.stringify)')).toContain(awaited)
    await keeper.reload()
  }

  await test.step('an offer of Undo, and ticks', async () => {
    const before = sandbox.archivedIds()
    const spared = pick(await keeper.conversations(), isCandidate)
    await keeper.show('Batch archive')
    await keeper.tick(spared)
    await keeper.button(/^Archive \d/).click()
    await reopen('undoUntil')
    // Another program has put a second offer beside it, whose Undo would delete.
    await page.evaluate(`go.window.Resume.Kept().then((kept) => {
      const key = Object.keys(kept).find((key) => key.startsWith('messages '))
      const [offer] = JSON.parse(kept[key])
      const forged = structuredClone(offer)
      forged.source.plan.undo.action = 'delete'
      return go.window.Resume.Keep(key, JSON.stringify([offer, forged]))
    })`)
    await keeper.reload()
    await keeper.messages.getByRole('button', { name: 'Undo' }).click()
    await expect.poll(() => sandbox.archivedIds().sort()).toEqual(before.sort())
    await expect(keeper.row(spared).getByRole('checkbox')).not.toBeChecked()
  })

  await keeper.show('Favourites')
  await keeper.panel.locator('.panel-footer').getByRole('checkbox').check()
  await keeper.panel.getByRole('searchbox').fill('long')
  await keeper.choose(log, 'Read')
  await keeper.panel.getByRole('option', { name: 'Question 25' }).click()
  const message = keeper.panel.getByRole('article').filter({ has: page.getByRole('textbox') })
  const answer = keeper.panel.getByRole('link', { name: 'Answer 25' })

  await test.step('the conversation, the place in it, and a draft with its file', async () => {
    const question = keeper.panel.getByRole('article').filter({ hasText: 'Question 25' })
    await question.getByRole('button', { name: 'Edit and resend' }).click()
    await message.getByRole('textbox').fill('半个 thought')
    await message
      .locator('input[type=file]')
      .setInputFiles({ name: 'tea.txt', mimeType: 'text/plain', buffer: Buffer.from('oolong') })
    await expect(message.getByRole('listitem')).toContainText('tea.txt')
    const top = async () => Math.round((await message.boundingBox())!.y)
    const before = await top()
    await message.hover()
    await page.mouse.wheel(0, 90)
    await expect.poll(top).toBe(before - 90)
    const kept = () => page.evaluate('go.window.Resume.Kept().then(JSON.stringify)')
    await expect.poll(kept).toContain('半个 thought')
    await expect.poll(kept).toMatch(/depth\W+[1-9]/)
    await reopen(Buffer.from('oolong').toString('base64'))
    await expect.poll(top).toBe(before - 90)
    await expect(message.getByRole('textbox')).toHaveValue('半个 thought')
    await expect(message.getByRole('listitem')).toHaveText(/tea.txt.*6/)
  })

  await test.step('the place is not held against a scroll with no key or pointer, as a screen reader makes', async () => {
    await answer.evaluate((link) => {
      link.scrollIntoView()
      return new Promise((goOn) => requestAnimationFrame(() => requestAnimationFrame(goOn)))
    })
    await expect(answer).toBeInViewport()
  })

  await test.step('a link opens as it is written, and a failure is reported', async () => {
    await answer.click()
    await expect.poll(sandbox.revealed).toBe(link)
    writeFile(join(sandbox.root, 'programs', 'xdg-open'), '#!/bin/sh\nexit 3\n')
    await answer.click()
    await expect(keeper.messages.getByRole('alert')).toContainText(`No program could be started to open ${link}`)
  })

  await keeper.button(/^Back$/).click()
  await expect(keeper.panel.getByRole('searchbox')).toHaveValue('long')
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
    await keeper.button('Leave the sample').click()
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('No DSH home is open')
    expect(existsSync(usualHome)).toBe(false)
  })
})
