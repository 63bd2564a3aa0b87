import { Log, text } from './support/log'
import { isListed, pick } from './support/sample'
import { writeStory } from './support/story'
import { expect, test } from './support/test'

test('finds what was said by keyboard alone, and opens the viewer at those words', async ({
  launch,
  sandbox,
  page,
}) => {
  const long = new Log(sandbox, 'long')
  for (let turn = 1; turn <= 40; turn++) {
    long.turn(text(`Question ${turn}`))
    // What is sought lies far down a reply, which lies far down its turn.
    for (let step = 0; turn === 7 && step < 60; step++) long.reply(text('Counting.'))
    long.reply(text(turn === 7 ? `${'Nearly.\n\n'.repeat(60)}The <b>Zebra_Count</b> 斑马 is 12.` : 'No.')).end()
  }
  long.event('session/title', { title: 'Census' }).flush()
  new Log(sandbox, 'short').turn(text('Hello')).event('session/title', { title: 'Zebra crossing' }).end().flush()
  const keeper = await launch()
  const hits = keeper.panel.getByRole('listbox').getByRole('option')

  await page.keyboard.press('Control+k')
  await page.keyboard.type('zebra')
  await expect(hits).toHaveText([/^Zebra crossing/, /^Census.*Turn 7 · Assistant .*The <b>Zebra_Count<\/b>/])
  await expect(hits.locator('mark')).toHaveText(['Zebra', 'Zebra'])
  await keeper.expectAccessible()
  await page.keyboard.press('ArrowDown')
  await page.keyboard.press('Enter')
  await expect(page.locator('.viewer').getByText('斑马')).toBeInViewport()
  const highlighted = () => page.evaluate(() => [...(CSS.highlights.get('found') ?? [])].map(String))
  await expect.poll(highlighted).toEqual(['Zebra'])

  await page.keyboard.press('Escape')
  await expect(keeper.panel.getByRole('combobox').first()).toBeFocused()
  await expect(hits.last()).toHaveAttribute('aria-selected', 'true')
  await page.keyboard.press('Enter')
  await expect(page.locator('.viewer')).toBeVisible()
  await page.keyboard.press('Meta+k')
  await page.keyboard.insertText('斑 question')
  await expect(hits).toHaveText([/^Census/])

  await test.step('a turn that is written meanwhile shows up', async () => {
    new Log(sandbox, 'later').turn(text('A question about 斑点')).end().flush()
    await expect(hits).toHaveCount(2)
  })
})

test('narrows by workspace, date and favourite, and reads tool calls on request', async ({ launch, sandbox }) => {
  writeStory(sandbox)
  const keeper = await launch()
  const conversations = await keeper.conversations()
  const favorite = pick(conversations, (one) => one.favorite && one.title && one.workspace)
  const hits = keeper.panel.getByRole('listbox').getByRole('option')
  const field = keeper.panel.getByRole('combobox', { name: 'Search titles' })
  const choose = (name: string, label: string) => keeper.select(keeper.panel.getByRole('combobox', { name }), label)
  await keeper.show('Search')
  await expect(field).toBeFocused()

  await field.fill('read(filled)')
  await expect(keeper.panel).toContainText('No conversation within these filters')
  await keeper.panel.getByLabel('Tool calls too').check()
  await expect(hits).toHaveText([/^CSV importer.*Turn 1 · Tool/])
  await keeper.panel.getByLabel('Tool calls too').uncheck()

  await field.fill('invented')
  await expect(hits.filter({ hasText: 'Archived' })).not.toHaveCount(0)
  await choose('Workspace', favorite.workspace!)
  await expect(hits.filter({ hasNotText: favorite.workspace! })).toHaveCount(0)
  await keeper.panel.getByLabel('Favourites only').check()
  const starred = conversations.filter((one) => isListed(one) && one.favorite && one.workspace === favorite.workspace)
  await expect(hits.filter({ hasNotText: 'Subagent' })).toHaveCount(starred.length)

  await choose('Period', 'Between dates')
  await keeper.panel.getByLabel('To', { exact: true }).fill('2001-01-01')
  await expect(hits).toHaveCount(0)

  await field.fill('x'.repeat(3000))
  await expect(keeper.panel.getByRole('alert')).toContainText('characters at most')
})

test.describe('in a larger home', () => {
  test.use({ extra: 120 })

  test('shows more hits on request', async ({ keeper }) => {
    await keeper.show('Search')
    await keeper.panel.getByRole('combobox').first().fill('invented')
    await expect(keeper.panel).toContainText('The first 50 conversations')
    await keeper.button('Show more').click()
    await expect(keeper.panel.getByRole('listbox').getByRole('option')).toHaveCount(100)

    const list = keeper.panel.getByRole('listbox')
    await list.getByRole('option').last().scrollIntoViewIfNeeded()
    await keeper.panel.getByLabel('Tool calls too').check()
    await expect(list).toHaveJSProperty('scrollTop', 0)
  })
})
