import { startDsh } from './support/dsh'
import { Log, text } from './support/log'
import { pick } from './support/sample'
import { writeStory } from './support/story'
import { expect, test } from './support/test'
import type { KeeperWindow } from './support/window'

async function listEverything(keeper: KeeperWindow) {
  await keeper.show('Favourites')
  await keeper.panel.locator('.panel-footer').getByRole('checkbox').check()
  await keeper.grid.getByRole('button', { name: 'Idle' }).click({ clickCount: 2 })
}

test('shows input from elsewhere as a message, with its sender', async ({ launch, sandbox }) => {
  const log = new Log(sandbox, 'session-elsewhere')
  log.turn(text('Watch the build')).reply(text('I will.')).end()
  log.event('turn/start', { turn: 2 }).user('schedule', text('Check the nightly build')).reply(text('It is red.'))
  log.user('telegram', text('Revert the last commit')).reply(text('Reverted.')).flush()
  const keeper = await launch()
  await listEverything(keeper)
  await keeper.row(log).locator('[data-column="name"]').dblclick()
  const article = (name: string) => keeper.panel.getByRole('article', { name })
  await expect(article('Automatic prompt (schedule)')).toContainText('Check the nightly build')
  await expect(article('Message from telegram')).toContainText('Revert the last commit')
  await expect(keeper.panel.getByRole('option')).toHaveText([
    '1Watch the build',
    '2Check the nightly build',
    'Revert the last commit',
  ])
})

test('shows what was said and changed, and keeps the rest folded or inert', async ({ launch, sandbox, page }) => {
  const log = writeStory(sandbox)
  const keeper = await launch()
  const { panel } = keeper
  const requests: string[] = []
  page.on('request', (request) => request.url().includes('example.com') && requests.push(request.url()))
  await listEverything(keeper)
  await keeper.row(log).locator('[data-column="name"]').dblclick()
  await expect(panel.getByRole('heading', { level: 1 })).toHaveText('CSV importer')
  await expect(panel.getByText('The model is overloaded.')).toBeInViewport()
  await expect(panel.getByRole('option')).toHaveText([
    '1Fix the importer1',
    'Keep the header',
    '2Delete everything',
    '3Have it reviewed',
  ])
  await panel.getByRole('option').first().click()

  const said = panel.getByRole('article', { name: 'Your message' }).locator('.said')
  await expect(said).toHaveText(['Fix the importer', 'Keep the header', 'Delete everything', 'Have it reviewed'])
  await expect(said.nth(1)).toHaveCSS('text-decoration-line', 'none')
  await expect(said.nth(2)).toHaveCSS('text-decoration-line', 'line-through')
  await expect(panel.getByRole('img', { name: 'shot.png' })).toHaveJSProperty('naturalWidth', 128)
  await expect(panel).not.toContainText(/Injected policy|Private thoughts|Tool output|Marker/)
  for (const name of ['Context added by DSH', 'Reasoning', 'edit import.go', /^import\.go/])
    await keeper.button(name).click()
  await expect(panel).toContainText(/Injected policy.*Private thoughts.*Tool output/s)
  await expect(panel.locator('.diff')).toHaveText(Array(2).fill(/−read\(all\)\+read\(filled\)$/))

  await expect(panel.locator('.markdown strong')).toHaveText('skips blank rows')
  await expect(panel.locator('.markdown')).toContainText(['<img src="x" id="raw">'])
  await expect(panel.locator('.markdown :is(img, a)')).toHaveCount(0)
  await expect(panel.getByRole('link')).toHaveText(['format guide', 'chart'])
  await keeper.expectAccessible()
  await panel.getByRole('link', { name: 'format guide' }).click()
  await expect.poll(sandbox.revealed).toBe('https://example.com/guide')
  expect(requests).toEqual([])
  await keeper.button('Copy this code').click()
  await expect.poll(keeper.clipboard).toBe('if row.IsBlank() { continue }\n')
  await keeper.chooseInViewer('Copy the conversation as Markdown')
  await expect.poll(keeper.clipboard).toContain('> Keep the header')

  await keeper.button('Subagent: Review').click()
  await expect(panel.getByRole('article')).toHaveText('Review the importer')
  await page.keyboard.press('Escape')
  await expect(keeper.button('Subagent: Review')).toBeInViewport()

  await keeper.chooseInViewer('Hand over…')
  await expect(keeper.dialog).toHaveAccessibleDescription(/You are 2 turns in.*New chat - CSV importer/)
  await expect(keeper.dialog.getByRole('textbox')).toHaveValue(/Keep the header/)
  await expect(keeper.dialog.getByRole('button', { name: 'Cancel' })).toBeFocused()
  await expect(keeper.dialog.getByRole('button', { name: 'Start the new conversation' })).toBeDisabled()
  await keeper.dialog.getByRole('textbox').fill('My own brief')
  await keeper.answer('Copy')
  await expect.poll(keeper.clipboard).toBe('My own brief')
  await keeper.expectAccessible()
  await page.keyboard.press('Escape')
  await page.getByRole('button', { name: 'Discard' }).click()
  await keeper.button('Back').click()
  await expect(keeper.grid).toBeFocused()

  await keeper.choose(log, 'Lock')
  await expect(keeper.row(log)).toContainText('Locked')
  await keeper.choose(log, 'Unlock')
  await expect(keeper.row(log)).not.toContainText('Locked')
})

test('pages through a long conversation, and follows its end only while that is in view', async ({
  launch,
  sandbox,
  page,
}) => {
  const log = new Log(sandbox, 'long')
  const addTurn = (turn: number) =>
    log
      .turn(text(`Question ${turn}`))
      .reply(text(`${'A line.\n\n'.repeat(turn % 7)}Answer ${turn}`))
      .end()
  for (let turn = 1; turn <= 3000; turn++) addTurn(turn)
  log.flush()
  const keeper = await launch()
  const conversation = keeper.panel.getByRole('region', { name: 'Conversation' })
  const line = (words: string) => conversation.getByText(words, { exact: true })
  await listEverything(keeper)
  await keeper.row(log).locator('[data-column="name"]').click()
  await page.keyboard.press('Enter')
  await expect(line('Answer 3000')).toBeInViewport()
  expect(await conversation.locator('.entry').count()).toBeLessThan(50)

  await test.step('Tab enters at a control that is in sight', async () => {
    const top = await conversation.evaluate((list) => list.scrollTop)
    await page.keyboard.press('Tab')
    await expect(conversation.locator(':focus')).toBeInViewport()
    expect(top - (await conversation.evaluate((list) => list.scrollTop))).toBeLessThan(30)
    await page.keyboard.press('PageUp')
    await expect(line('Answer 3000')).not.toBeInViewport()
    await conversation.press('End')
  })

  for (let turn = 3001; turn <= 3020; turn++) addTurn(turn).flush()
  await expect(line('Answer 3020')).toBeInViewport()

  await page.keyboard.press('Home')
  await expect(line('Question 1')).toBeInViewport()
  log
    .turn(text('Last question'))
    .reply(text(`${'word '.repeat(5000)}\n\nThe very end`))
    .end()
    .flush()
  await expect(keeper.panel.getByRole('option').first()).toHaveAttribute('aria-setsize', '3021')
  await expect(line('Question 1')).toBeInViewport()
  await conversation.hover()
  await page.mouse.wheel(0, 300_000)
  await expect(conversation.getByText(/^Question 1\d\d\d$/).first()).toBeVisible()

  await keeper.button('Go to the end').click()
  await keeper.button('Show all').click()
  await expect(line('The very end')).toBeAttached()
})

test('hands an archived conversation over to real DSH', async ({ launch, sandbox }) => {
  test.slow()
  sandbox.command('bridge', 'install', '--yes')
  const [dsh, keeper] = await Promise.all([startDsh(sandbox), launch()])
  await expect(keeper.statusBar).toContainText('DSH is running and connected')
  const old = pick(await keeper.conversations(), (one) => one.archived && !one.favorite && one.workspace && !one.origin)
  const sessions = async () => (await dsh.call('session.list')).items.length
  const before = await sessions()

  await keeper.show('Delete archived')
  await keeper.choose(old, 'Hand over…')
  await keeper.dialog.getByRole('textbox').fill('Carry on with the shed')
  expect(await sessions()).toBe(before)
  await keeper.answer('Start the new conversation')
  await expect(keeper.panel.getByRole('heading', { level: 1 })).toHaveText(`New chat - ${old.title}`)
  await expect(keeper.panel.getByRole('article', { name: 'Your message' })).toContainText('Carry on with the shed')
  await expect(keeper.button(/^bash/)).toBeVisible()
  const fresh = pick(await keeper.conversations(), ({ title }) => title?.startsWith('New chat'))
  expect([fresh.workspace, await sessions()]).toEqual([old.workspace, before + 1])
  await expect.poll(sandbox.revealed).toContain(fresh.id)
})
