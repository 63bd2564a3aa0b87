import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { Log, text } from './support/log'
import { expect, test } from './support/test'

test('goes everywhere by keyboard in the smallest window, and runs commands', async ({ launch, sandbox, page }) => {
  new Log(sandbox, 'zebra').turn(text('Count the zebras')).event('session/title', { title: 'Census' }).end().flush()
  await page.setViewportSize({ width: 860, height: 540 })
  const keeper = await launch()
  const heading = keeper.panel.getByRole('heading', { level: 1 })
  const entries = keeper.sidebar.getByRole('button')
  const options = keeper.panel.getByRole('listbox').getByRole('option')
  const names = (...starts: string[]) => starts.map((start) => new RegExp(`^${start}`))
  async function ask(words: string) {
    await page.keyboard.press('Control+k')
    await page.keyboard.insertText(words)
    await page.keyboard.press('Enter')
  }

  await test.step('the first start says what Keeper does, beside a grouped sidebar', async () => {
    await expect(keeper.panel.getByRole('heading', { level: 2 }).first()).toHaveText('What Keeper does')
    await expect(keeper.panel).toContainText(/Not connected to DSH.*No backup yet/)
    const group = (name: string) => keeper.sidebar.getByRole('group', { name }).getByRole('button')
    const tidy = names('Quick start', 'Batch archive', 'Delete archived', 'Snapshot', 'Cache', 'Favourites', 'Auto')
    const recover = names('Bin', 'Backups', 'Doctor')
    await expect(group('Tidy up')).toHaveText(tidy)
    await expect(group('Recover')).toHaveText(recover)
    await expect(entries).toHaveText([
      ...names('SearchCtrl\\+K', 'Conversations', 'Usage'),
      ...tidy,
      ...recover,
      /Settings/,
    ])
    await expect(entries.last()).toBeInViewport({ ratio: 1 })

    await entries.nth(3).focus()
    for (const [key, panel] of Object.entries({
      End: 'Settings',
      ArrowDown: 'Search',
      ArrowUp: 'Settings',
      Home: 'Search',
    })) {
      await page.keyboard.press(key)
      await expect(heading).toHaveText(panel)
    }
    await page.keyboard.press('ArrowDown')
    await expect(heading).toHaveText('Conversations')
  })

  await test.step('an Enter typed at once opens the first hit', async () => {
    await ask('zebras')
    await expect(heading).toHaveText('Census')
  })

  await test.step('the queue and a command come back to that conversation', async () => {
    const queue = keeper.statusBar.getByRole('button', { name: '0 queued' })
    await queue.press('Enter')
    await expect(heading).toHaveText('Queue')
    await expect(queue).toHaveAttribute('aria-expanded', 'true')
    await expect(keeper.sidebar.locator('[tabindex="0"]')).toHaveCount(1)
    await queue.press('Enter')
    await expect(heading).toHaveText('Census')
    await ask('mute')
    await expect.poll(() => sandbox.command('config', 'get', 'alertSound').trim()).toBe('false')
    await expect(heading).toHaveText('Census')
  })

  await test.step('the empty field lists the commands, and runs none', async () => {
    await ask('')
    await expect(options.first()).toHaveText(/^Conversations/)
    await keeper.expectAccessible()
    await expect(heading).toHaveText('Search')
  })

  await test.step('a command reaches into its panel', async () => {
    await ask('back up')
    await expect(keeper.panel.getByRole('textbox', { name: 'Folder for backups' })).toBeVisible()
    sandbox.command('config', 'set', 'backupFolder', join(sandbox.user, 'drive'))
    await expect(keeper.button('Back up now')).toBeEnabled()
    await ask('back up')
    await expect(keeper.panel).toContainText('Backed up')
    expect(existsSync(join(sandbox.user, 'drive'))).toBe(true)
    sandbox.command('config', 'set', 'backupFolder', join(sandbox.user, 'another'))
    await expect(keeper.panel).not.toContainText('Backed up')
    await ask('check')
    await expect(keeper.panel).toContainText('Last deep check')
    for (const [words, title] of Object.entries({ prices: 'Prices', import: 'Import', connect: 'Connect to DSH' })) {
      await ask(words)
      await expect(keeper.dialog.getByRole('heading').first()).toContainText(title)
      await page.keyboard.press('Escape')
      await expect(keeper.dialog).toHaveCount(0)
      await expect(page.getByRole('main').locator(':focus')).toBeVisible()
    }
  })

  await test.step('in Chinese, the Enter that picks a word runs nothing, and English still finds', async () => {
    await ask('chinese')
    await expect(entries.last()).toHaveText('设置')
    await expect(entries.last()).toBeInViewport({ ratio: 1 })
    await page.keyboard.press('Control+k')
    const input = await page.context().newCDPSession(page)
    await input.send('Input.imeSetComposition', { text: 'bin', selectionStart: 3, selectionEnd: 3 })
    await expect(options.first()).toHaveText(/^回收箱/)
    await page.keyboard.press('Enter')
    await page.keyboard.insertText('队列')
    await expect(options.first()).toHaveText(/^队列/)
    await page.keyboard.press('Enter')
    await expect(heading).toHaveText('队列')
    await ask('doctor')
    await expect(heading).toHaveText('诊断修复')
  })

  await test.step('the sample leads back to the home that it replaced', async () => {
    await ask('试用示例')
    await keeper.statusBar.getByRole('button', { name: '退出示例' }).press('Enter')
    await expect(keeper.statusBar).toContainText(sandbox.home)
  })
})
