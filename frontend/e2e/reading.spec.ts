import type { Page } from '@playwright/test'
import { Log, text } from './support/log'
import { isDeletable, pick } from './support/sample'
import { expect, test } from './support/test'

const reply = String.raw`需要3~5天…10~14天，**注意：**不要删除斑马。It costs $5 and $10, and $e^{i\pi}$ is free.

\[
\frac{zebra}{2}
\]

$\nonsense$

${'```'}pwsh
if ($zebra) { Get-Item 'a' }
${'```'}`
const file = Array.from(
  { length: 60_000 },
  (_, at) => `const value${at} = "${at % 25_000 ? 'hay' : 'zebra'} in a stack";\r\n`,
).join('')

/** The current occurrence's text, and the start of its line, provided that it can be seen. */
const current = (page: Page) =>
  page.evaluate(() => {
    const [range] = [...(CSS.highlights.get('found-current') ?? [])] as Range[]
    const line = range?.startContainer.parentElement?.closest('p, div, button')
    const box = range?.getClientRects()[0]
    const isSeen = box && line?.contains(document.elementFromPoint(box.left + 2, box.top + box.height / 2))
    return isSeen ? `${range} in ${line!.textContent.slice(0, 24)}` : ''
  })

test('finds in all of a conversation, folded or huge, and draws its Chinese, code and formulas', async ({
  launch,
  sandbox,
  page,
}) => {
  const log = new Log(sandbox, 'long', { parentSession: 'original', seedLength: 4 })
  log.turn(text('A zebra at the start')).reply({ type: 'reasoning', text: 'Is it a ＺＥＢＲＡ?' }).end()
  for (let turn = 2; turn < 1400; turn++)
    log
      .turn(text(`Question ${turn}`))
      .reply(text('No.'))
      .end()
  log.turn(text('Write it')).call('write', { file_path: 'big.ts', content: file }, 'Written')
  log.call('bash', { command: 'echo "one line"' }, `${'x'.repeat(1_999_998)}Zebra${'y'.repeat(600_000)} okapi`).end()
  log.turn(text('Explain')).call('edit', { file_path: 'a.go', old_string: 'return 1', new_string: 'return zebra' }, '')
  log.reply(text(reply)).end().flush()
  const keeper = await launch()
  const { panel } = keeper
  const [field, count] = [panel.getByRole('search').getByRole('textbox'), panel.getByRole('search').getByRole('status')]
  const expectCurrent = (seen: string | RegExp) => expect.poll(() => current(page)).toMatch(seen)

  await test.step("a fork's hit says so, and one in tool output opens unfolded and marked", async () => {
    await keeper.show('Search')
    const [words, hit] = [panel.getByRole('combobox').first(), panel.getByRole('listbox').getByRole('option')]
    await words.fill('zebra')
    await expect(hit).toHaveText(/Fork.*Turn 1401 · Assistant (?!·)/)
    await words.fill('start zebra')
    await expect(hit).toHaveText(/Fork.*Turn 1 · Prompt · Inherited from the original/)
    expect(sandbox.command('search', 'start zebra')).toContain('(inherited from the original) A zebra')
    await panel.getByLabel('Tool calls too').check()
    await words.fill('okapi')
    await hit.filter({ hasText: 'okapi' }).click()
    await expectCurrent(/^okapi in y/)
  })

  await test.step('a write of megabytes is drawn in part, and copied whole', async () => {
    await keeper.button('write big.ts').click()
    await expect(panel.locator('.diff-line.added .hljs-keyword').first()).toHaveText('const')
    expect(await panel.locator('.entries').evaluate((list) => list.textContent.length)).toBeLessThan(60_000)
    await keeper.button('Copy the whole file').click()
    // GTK drops carriage returns when it reads the clipboard.
    await expect.poll(async () => (await keeper.clipboard()) === file.replaceAll('\r', '')).toBe(true)
    await keeper.button('write big.ts').click()
  })

  await test.step('the outline goes by keyboard, and leads back to the messages', async () => {
    await panel.getByRole('region', { name: 'Conversation' }).press('Shift+Tab')
    for (const key of ['Home', 'PageDown', 'PageUp', 'Enter']) await page.keyboard.press(key)
    await expect(panel.getByRole('option', { selected: true })).toHaveText('1A zebra at the start')
    await expect(panel.getByRole('region', { name: 'Conversation' })).toBeFocused()
  })

  await test.step('Ctrl+F walks every occurrence', async () => {
    await page.keyboard.press('Control+f')
    await expect(field).toHaveValue('okapi')
    await expect(count).toHaveText('1 of 1')
    await panel.getByRole('listbox').press('Home')
    await expect(panel.getByRole('article').first()).toHaveText('A zebra at the start')
    await page.keyboard.press('Control+f')
    await page.keyboard.type('zebra\n')
    const stops = [
      'zebra in A zebra',
      'ＺＥＢＲＡ in Is it',
      ...[0, 25_000, 50_000].map((at) => `zebra in +const value${at} `),
    ]
    for (const [at, stop] of [
      ...stops,
      'Zebra in xxx',
      'zebra in +return zebra',
      /zebra/,
      'zebra in if ($zebra)',
    ].entries()) {
      await expect(count).toHaveText(`${at + 1} of 9`)
      await expectCurrent(stop)
      await page.keyboard.press(at % 2 ? 'F3' : 'Enter')
    }
    await expectCurrent(stops[0]!)
    await page.keyboard.press('Shift+Enter')
    await expect(count).toHaveText('9 of 9')
    await expect(panel.getByRole('option', { selected: true })).toContainText('Explain')
    log
      .turn(text(`${'Pasted.\n'.repeat(20_000)}One more zebra`))
      .end()
      .flush()
    await expect(count).toHaveText('9 of 10')
    await page.keyboard.press('Enter')
    await expectCurrent('zebra in One more zebra')
  })

  await test.step('an input method is left to finish its word', async () => {
    const input = await page.context().newCDPSession(page)
    await field.selectText()
    await input.send('Input.imeSetComposition', { text: 'zhuyi', selectionStart: 5, selectionEnd: 5 })
    await field.dispatchEvent('keydown', { key: 'Escape', isComposing: true })
    await page.waitForTimeout(300)
    await expect(count).toHaveText('10 of 10')
    await input.send('Input.insertText', { text: '注意：不要' })
    await expect(count).toHaveText('1 of 1')
    await expectCurrent('注意：不要 in 需要3~5天…10~14天')
  })

  await expect(panel.locator('.markdown strong')).toHaveText('注意：')
  await expect(panel.locator('.markdown').last()).toContainText('It costs $5 and $10')
  await expect(panel.locator('.katex annotation')).toHaveText([String.raw`e^{i\pi}`, String.raw`\frac{zebra}{2}`])
  await expect(panel.getByText(String.raw`$\nonsense$`)).toBeVisible()
  await expect.poll(() => page.evaluate(() => [...document.fonts].some(({ status }) => status === 'loaded'))).toBe(true)
  await expect(panel.locator('.markdown .hljs-string')).toHaveText("'a'")
  await keeper.expectAccessible()

  await page.keyboard.press('Escape')
  await expect(panel.getByRole('region', { name: 'Conversation' })).toBeFocused()
  expect(await page.evaluate(() => CSS.highlights.size)).toBe(0)
  await page.keyboard.press('Escape')
  await expect(page.locator('.viewer')).toHaveCount(0)
})

test("the viewer's header does what a row's menu does, and follows the state", async ({ keeper, page }) => {
  const subject = pick(await keeper.conversations(), (one) => isDeletable(one) && !one.undeletable && one.workspace)
  await keeper.show('Delete archived')
  await keeper.choose(subject, 'Read')
  const header = page.locator('.viewer > header')
  const button = (name: string) => header.getByRole('button', { name, exact: true })
  await expect(header).toContainText(subject.workspace!)
  await expect(button('Open in DSH')).toBeDisabled()

  await button('Unarchive').press('Enter')
  await expect(button('Archive')).toBeFocused()
  await expect(header).not.toContainText('Archived')
  await keeper.messages.getByRole('button', { name: 'Undo' }).click()
  await expect(header).toContainText('Archived')
  for (const isOn of ['true', 'false']) {
    await button('Favourite').click()
    await expect(button('Favourite')).toHaveAttribute('aria-pressed', isOn)
  }

  await button('More actions').press('Enter')
  await expect(page.getByRole('menuitem', { name: /^(Read|Unarchive|Add to favourites)$/ })).toHaveCount(0)
  await page.keyboard.press('Escape')
  await expect(button('More actions')).toBeFocused()
  await keeper.chooseInViewer('Delete…')
  await keeper.answer('Cancel')
  await expect(button('More actions')).toBeFocused()

  await page.setViewportSize({ width: 860, height: 540 })
  await expect(button('More actions')).toBeInViewport({ ratio: 1 })
  await expect(header.getByText(subject.workspace!, { exact: true })).toBeVisible()
  await keeper.chooseInViewer('Delete…')
  await keeper.dialog.locator('.button.danger').click()
  await keeper.closeResult(/done/)
  await expect(header).toHaveText(`${subject.title}Gone`)
  await expect(keeper.panel).toContainText('no longer in the home')
  await expect(button('Back')).toBeFocused()
})
