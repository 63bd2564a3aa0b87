import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Log, text } from './support/log'
import { expect, test } from './support/test'

test('adds up tokens, prices them and exports the report', async ({ launch, sandbox, page }) => {
  new Log(sandbox, 'costly')
    .turn(text('Go'))
    .event('session/title', { title: '昂贵的对话' })
    .spend('giant', { inputTokens: 1_000_000, outputTokens: 250_000, cacheReadTokens: 6_000_000 })
    .end()
    .flush()
  new Log(sandbox, 'helper', { origin: 'subagent', parentSession: 'costly' })
    .turn(text('Help'))
    .spend('giant', { inputTokens: 1_000_000 })
    .end()
    .flush()
  const keeper = await launch()
  const view = (name: string) => keeper.panel.getByRole('radio', { name }).click()
  const firstRow = keeper.panel.locator('.usage tbody tr').first().locator('th, td')
  await keeper.show('Usage')
  await expect(keeper.panel).toContainText('Enter your prices')

  const days = JSON.parse(sandbox.command('usage', '--json', '--by', 'day')).groups
  await keeper.select(keeper.panel.getByRole('combobox', { name: 'Period' }), 'Any time')
  await expect(keeper.panel.locator('.usage tbody tr')).toHaveCount(days.length)
  await expect(keeper.panel.locator('.chart-bars > div').last()).toHaveAttribute('title', /Cache read +6,0\d\d,\d{3}/)

  await keeper.button('Set prices').click()
  await keeper.dialog.getByLabel('giant: Input').fill('2')
  await keeper.answer('Save')
  await expect(keeper.dialog.getByRole('alert')).toHaveText('giant needs an input and an output price.')
  await keeper.dialog.getByLabel('giant: Output').fill('8,5')
  await expect(keeper.dialog.getByRole('alert')).toContainText('“8,5” is no price')
  await keeper.expectAccessible()
  await keeper.dialog.getByLabel('giant: Output').fill('8')
  await keeper.dialog.getByLabel('giant: Cache read').fill('0.5')
  await keeper.enter('Currency', 'USD')
  await expect(keeper.panel.locator('.totals .card').last()).toHaveText('Cost (USD)9.00+')
  await expect(keeper.panel).toContainText(/leaves out tokens that have no price: deepseek/)

  // A price from a later day leaves what was spent as it is.
  await keeper.button('9.00+').first().click()
  await expect(keeper.dialog.getByLabel('giant: Input')).toHaveCount(0)
  await keeper.answer('Add a new price for giant')
  await expect(keeper.dialog.getByLabel('giant: Input')).toBeFocused()
  await keeper.dialog.getByLabel('giant: Input').fill('200')
  await keeper.enter('giant: From', '1/2/2999')
  await expect(keeper.dialog.getByRole('alert')).toContainText('is no start date')
  await keeper.enter('giant: From', '2999/1/2')
  await expect(keeper.dialog).toHaveCount(0)
  const { giant } = JSON.parse(sandbox.command('prices', 'list', '--json')).models
  expect(giant).toMatchObject({ from: '2999-01-02', input: 200, earlier: [{ from: null, input: 2 }] })

  await keeper.select(keeper.panel.getByRole('combobox', { name: 'Period' }), '30')
  await view('Month')
  await expect(keeper.panel.getByRole('combobox', { name: 'Period' })).toHaveText('Any time')
  await expect(firstRow.first()).toHaveText(new Date().toLocaleDateString('en-GB', { month: 'long', year: 'numeric' }))
  await expect(firstRow.last()).toHaveText(/^9\.00/)

  const figures = ['2,000,000', '250,000', '6,000,000', '0', '75.0%', '9.00']
  await view('Model')
  await expect(firstRow).toHaveText(['giant', ...figures])
  await view('Conversation')
  await expect(firstRow).toHaveText(['昂贵的对话', ...figures])

  // The system's file dialog is out of a browser's reach.
  const path = join(sandbox.root, 'usage.csv')
  await page.evaluate(`go.window.Usage.PickExportPath = async () => ${JSON.stringify(path)}`)
  await keeper.button('Export CSV…').click()
  await expect(keeper.messages).toContainText(path)
  expect(readFileSync(path, 'utf8')).toBe(sandbox.command('usage', '--csv', '--by', 'conversation'))

  await keeper.button('昂贵的对话').click()
  await expect(page.locator('.viewer h1')).toHaveText('昂贵的对话')
  await page.keyboard.press('Escape')
  await view('Size')
  const { disk } = JSON.parse(sandbox.command('usage', '--json'))
  await expect(keeper.panel.getByRole('rowheader')).toHaveText(
    disk.map(({ key }: { key?: string }) => key ?? 'Ungrouped'),
  )
})
