import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Log, text } from './support/log'
import { isDeletable, pick } from './support/sample'
import { writeFile } from './support/sandbox'
import { expect, test } from './support/test'

test('opens the viewer at a phrase that spans bold text, beside a flood of marks', async ({
  launch,
  sandbox,
  page,
}) => {
  const log = new Log(sandbox, 'marked').turn(text('How?'))
  for (let step = 0; step < 60; step++) log.reply(text('Looking.'))
  log.reply(text(`${'Nearly.\n\n'.repeat(60)}请使用**管理员权限**运行`))
  log.reply(text(`${'>'.repeat(5000)} deep`))
  log.end().flush()
  const keeper = await launch()

  await page.keyboard.press('Control+k')
  await page.keyboard.insertText('使用管理员')
  await expect(keeper.panel.getByRole('listbox').getByRole('option')).toContainText('请使用管理员权限运行')
  await page.keyboard.press('Enter')
  await expect(page.locator('.viewer').getByText('管理员权限')).toBeInViewport()
  await expect
    .poll(() => page.evaluate(() => [...(CSS.highlights.get('found') ?? [])].map(String)))
    .toEqual(['使用管理员'])
  await expect(page.locator('.viewer')).toContainText('>>> deep')
})

test('exports snapshots only when that is ticked, and counts a deleted conversation', async ({ keeper, sandbox }) => {
  const conversation = pick(await keeper.conversations(), (one) => isDeletable(one) && !one.undeletable)
  writeFile(join(conversation.log, '..', 'history-file', 'blobs', 'kept'), 'KEY=1')
  await keeper.show('Conversations')
  await keeper.panel.getByRole('searchbox').fill(conversation.id)
  for (const isTicked of [false, true]) {
    const zip = join(sandbox.user, `${isTicked}.zip`)
    await keeper.choose(conversation, 'Export…')
    await keeper.dialog.getByRole('textbox', { name: 'Save as' }).fill(zip)
    await expect(keeper.dialog.getByLabel('Include snapshots')).not.toBeChecked()
    await keeper.dialog.getByLabel('Include snapshots').setChecked(isTicked)
    await expect(keeper.dialog.getByText('whole project files')).toHaveCount(Number(isTicked))
    await keeper.answer('Export 1')
    await keeper.closeResult('1 done')
    expect(readFileSync(zip).includes('history-file/blobs/kept')).toBe(isTicked)
  }

  sandbox.command('delete', '--yes', conversation.id)
  await keeper.show('Usage')
  await keeper.select(keeper.panel.getByRole('combobox', { name: 'Period' }), 0)
  await keeper.panel.getByRole('radio', { name: 'Conversation' }).click()
  await expect(keeper.panel.getByRole('rowheader', { name: 'Deleted conversation' })).toBeVisible()
})
