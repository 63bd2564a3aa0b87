import { join } from 'node:path'
import { emptyPatchFile, damage, damageable } from './support/damage'
import { startDsh } from './support/dsh'
import { writeFile, type Sandbox } from './support/sandbox'
import { expect, test } from './support/test'

const folder = join(import.meta.dirname, '..', 'screenshots')
const readmeFolder = join(import.meta.dirname, '..', '..', 'docs', 'images')
const readmePictures = [
  { language: 'en', title: 'Fix the CSV importer', picture: 'window.png' },
  { language: 'zh-CN', title: '清洗客户名单并去重', picture: 'window.zh-CN.png' },
]

// In the sidebar's order.
const panels = [
  'search',
  'conversations',
  'usage',
  'start',
  'archive',
  'delete',
  'snapshots',
  'cache',
  'favorites',
  'autoarchive',
  'bin',
  'backups',
  'doctor',
  'settings',
]

const prefer = (sandbox: Sandbox, preferences: object) =>
  writeFile(sandbox.preferencesFile, JSON.stringify({ version: 1, ...preferences }))

test.use({ extra: null })

for (const language of ['en', 'zh-CN']) {
  for (const theme of ['light', 'dark']) {
    test(`${language}, ${theme}`, async ({ launch, sandbox, page }) => {
      prefer(sandbox, { language, theme })
      const keeper = await launch()
      const show = (panel: string) => keeper.sidebar.getByRole('button').nth(panels.indexOf(panel)).click()
      const pressLast = (within = keeper.panel) =>
        within.locator('.panel-footer, .modal-buttons').getByRole('button').last().click()
      async function take(name: string) {
        await expect(page.getByRole('progressbar')).toHaveCount(0)
        await page.screenshot({ path: join(folder, `${language}-${theme}`, `${name}.png`) })
      }

      await take('no-home')
      await page.getByRole('button').nth(1).click()

      // A delete puts something in the bin.
      await show('delete')
      for (const place of [0, 1]) await keeper.rows.nth(place).getByRole('checkbox').click()
      await pressLast()
      await keeper.dialog.getByRole('radio').nth(1).click()
      await expect(keeper.dialog.getByRole('button').last()).toBeEnabled()
      await take('dialog-preview')
      await pressLast(keeper.dialog)
      await expect(keeper.dialog.locator('.callout')).toBeVisible()
      await take('dialog-result')
      await pressLast(keeper.dialog)

      await expect(keeper.sidebar.getByRole('button')).toHaveCount(panels.length)
      for (const panel of panels) {
        await show(panel)
        await take(panel)
      }

      await keeper.panel
        .locator('.page-section')
        .nth(3)
        .evaluate((section) => section.scrollIntoView())
      await take('settings-further')

      await show('search')
      await keeper.panel.getByRole('combobox').first().fill('re in')
      await expect(keeper.panel.getByRole('listbox')).toBeVisible()
      await take('search-hits')
      await keeper.panel.getByRole('combobox').first().fill('ba')
      await take('search-commands')

      async function takeDialog(name: string) {
        await expect(keeper.dialog.getByRole('button').last()).toBeEnabled()
        await take(`dialog-${name}`)
        await page.keyboard.press('Escape')
      }
      await show('usage')
      await keeper.panel.locator('.panel-footer button').first().click()
      for (const [place, price] of ['2', '8'].entries()) await keeper.dialog.getByRole('textbox').nth(place).fill(price)
      await keeper.dialog.getByRole('textbox').last().fill('USD')
      await take('dialog-prices')
      await pressLast(keeper.dialog)

      await show('start')
      await keeper.panel.locator('.card .primary').first().click()
      await takeDialog('connect')

      await show('conversations')
      await keeper.group('web-shop').click()
      await keeper.grid.getByRole('checkbox').first().click()
      await take('conversations-ticked')
      const bulkButtons = keeper.panel.locator('.panel-footer').getByRole('button')
      await bulkButtons.nth(4).click()
      await keeper.select(keeper.dialog.getByRole('combobox'), 1)
      await keeper.dialog.getByRole('checkbox').check()
      await takeDialog('move')
      await pressLast()
      await keeper.dialog.getByRole('checkbox').check()
      await takeDialog('delete-files')
      await bulkButtons.nth(5).click()
      await expect(keeper.dialog.getByRole('textbox')).not.toBeEmpty()
      const zip = await keeper.dialog.getByRole('textbox').inputValue()
      await take('dialog-export')
      await pressLast(keeper.dialog)
      await expect(keeper.dialog.getByRole('listitem').first()).toBeVisible()
      await takeDialog('exported')
      await keeper.panel.locator('.panel-bar-end').getByRole('button').first().click()
      await keeper.enter('', zip)
      await expect(keeper.dialog.getByRole('listitem').first()).toBeVisible()
      await take('dialog-import')
      await keeper.dialog.locator('.modal-buttons').getByRole('button').first().click()

      for (const panel of ['cache', 'autoarchive', 'usage']) {
        await show(panel)
        const tabs = keeper.panel.getByRole('radiogroup').nth(panel === 'usage' ? 1 : 0)
        for (const [place, tab] of (await tabs.getByRole('radio').all()).entries()) {
          await tab.click()
          await take(`${panel}-${place + 1}`)
        }
      }
      await keeper.panel.getByRole('radio').nth(1).click()
      await expect(keeper.panel.getByRole('button').nth(2)).toBeVisible()
      await take('disk')

      const home = await page.evaluate<string>('go.window.Homes.Startup().then(({ home }) => home)')
      const targets = damageable(await keeper.conversations())
      Object.values(damage).forEach((fault, place) => fault(targets[place].log))
      emptyPatchFile(home)
      await show('start')
      await keeper.panel.locator('.panel-header button').click()
      await expect(keeper.panel.locator('> .callout')).toBeVisible()
      await take('start-damaged')
      await show('doctor')
      await keeper.panel.locator('> .panel-bar button').first().click()
      await keeper.expectRows(5)
      await keeper.row(targets[3]).click()
      await take('doctor-damaged')
      await page.setViewportSize({ width: 860, height: 540 })
      await take('smallest-doctor')
      await page.setViewportSize({ width: 1180, height: 740 })
      await pressLast()
      await expect(keeper.dialog.getByRole('listitem').first()).toBeVisible()
      await take('dialog-repair')
      await pressLast(keeper.dialog)
      await expect(keeper.dialog.locator('.callout button')).toBeEnabled()
      await takeDialog('repaired')

      await show('bin')
      await keeper.row(targets[3]).click()
      await take('bin-repairs')
      await keeper.row(targets[3]).dblclick()
      await expect(page.getByRole('article').first()).toBeVisible()
      await take('viewer-set-aside')
      await show('doctor')
      await keeper.rows.first().dblclick()
      await expect(page.getByRole('article').first()).toBeVisible()
      await take('viewer')

      await page.setViewportSize({ width: 860, height: 540 })
      for (const panel of [
        'start',
        'search',
        'conversations',
        'bin',
        'autoarchive',
        'usage',
        'delete',
        'settings',
        'archive',
      ]) {
        await show(panel)
        await take(`smallest-${panel}`)
      }
      await page.setViewportSize({ width: 1180, height: 740 })

      sandbox.startIdleDsh(home)
      await expect(keeper.statusBar.locator('[data-state="unbridged"]')).toBeVisible()
      await pressLast()
      await expect(page.locator('.toast')).toBeVisible()
      await keeper.rows.nth(2).click({ button: 'right' })
      await take('menu-and-undo')
      await page.keyboard.press('Escape')
      await keeper.showQueue()
      await take('queue-waiting')
    })
  }
}

test.describe('beside a running DSH', () => {
  test.use({ extra: 0 })

  test('alerts', async ({ launch, sandbox, page }) => {
    const [dsh, keeper] = await Promise.all([startDsh(sandbox), launch()])
    for (const prompt of ['Tidy the shed', '整理本月的发票，并按供应商分类汇总']) await dsh.begin(prompt)
    await expect(page.locator('.alerts button')).toHaveCount(2)
    await keeper.show('Settings')
    for (const [language, theme, name] of [
      ['English', 'Dark', 'en-dark'],
      ['简体中文', '浅色', 'zh-CN-light'],
    ]) {
      for (const choice of [language, theme]) await keeper.panel.getByRole('radio', { name: choice }).click()
      await page.screenshot({ path: join(folder, name, 'alerts.png') })
    }
  })
})

test.describe('for the README', () => {
  test.use({ deviceScaleFactor: 1.25, viewport: { width: 1180, height: 640 } })

  // The status bar names the sample rather than its path.
  for (const { language, title, picture } of readmePictures) {
    test(`A conversation, ${language}`, async ({ launch, sandbox, page }) => {
      prefer(sandbox, { language, theme: 'light', panel: 'conversations' })
      const keeper = await launch()
      await page.getByRole('button').nth(1).click()
      await keeper.panel.getByRole('searchbox').fill(title)
      await keeper.rows.getByText(title, { exact: true }).dblclick()
      await expect(page.getByRole('article').first()).toBeVisible()
      await expect(page.getByRole('progressbar')).toHaveCount(0)
      await expect(keeper.sidebar.locator('.sidebar-count')).toBeVisible()
      // The tests install this font, so the picture comes out the same on any machine.
      await page.addStyleTag({ content: "body { font-family: 'Noto Sans CJK SC' }" })
      await page.mouse.move(0, 0)
      await page.screenshot({ path: join(readmeFolder, picture) })
    })
  }
})
