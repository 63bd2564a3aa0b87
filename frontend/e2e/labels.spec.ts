import { isListed, pick } from './support/sample'
import { expect, test } from './support/test'

test('renames, tags and notes conversations by keyboard, and finds them again', async ({ keeper, page }) => {
  const all = (await keeper.conversations()).filter(isListed)
  const first = pick(all, ({ tags, candidate }) => candidate && tags.length === 0)
  const tagged = pick(all, ({ tags }) => tags.includes('bug'))
  const filter = keeper.panel.getByRole('searchbox')
  const field = keeper.dialog.getByRole('textbox')
  const choice = (name: string | RegExp) => keeper.dialog.getByRole('checkbox', { name })
  const now = async ({ id }: { id: string }) => pick(await keeper.conversations(), (other) => other.id === id)
  await keeper.show('Conversations')
  await filter.fill(first.id)

  await test.step('F2 renames with no question, and Undo takes it back', async () => {
    await keeper.row(first).click()
    await page.keyboard.press('F2')
    await expect(field).toBeFocused()
    await page.keyboard.insertText('销'.repeat(27))
    await expect(keeper.dialog.getByRole('status')).toHaveText(`DSH keeps the first 80 bytes: “${'销'.repeat(26)}”`)
    await field.fill('<b>新名字</b>')
    await page.keyboard.press('Enter')
    await expect(keeper.row(first)).toContainText('<b>新名字</b>')
    await expect(keeper.grid).toBeFocused()
    await keeper.messages.getByRole('button', { name: 'Undo' }).click()
    await expect(keeper.row(first)).toContainText(first.title!)
  })

  await test.step('tags are suggested, and edited for several at once', async () => {
    await keeper.choose(first, 'Tags…')
    await field.fill('urg')
    await expect(keeper.dialog.getByRole('checkbox')).toHaveCount(1)
    for (const key of ['ArrowDown', 'Space']) await page.keyboard.press(key)
    await field.fill('<i>x, BUG')
    for (const key of ['Enter', 'Enter']) await page.keyboard.press(key)
    await expect(keeper.row(first)).toContainText('urgent<i>x+1')

    await filter.fill('')
    await keeper.panel.getByRole('combobox', { name: 'Filter by tag' }).selectOption('bug (2)')
    await keeper.headerTick.click()
    await keeper.button('Tags…').click()
    await expect(choice('<i>x 1 of 2')).toBeChecked({ indeterminate: true })
    await choice('urgent').uncheck()
    await field.fill('x'.repeat(101))
    await keeper.answer('Save')
    await expect(keeper.dialog).toContainText('A tag can have up to 100 characters.')
    await keeper.expectAccessible()
    await field.fill('both')
    await keeper.answer('Save')
    await expect(keeper.dialog).toBeHidden()
    expect([(await now(first)).tags, (await now(tagged)).tags]).toEqual([
      ['<i>x', 'bug', 'both'],
      ['bug', 'both'],
    ])
  })

  await test.step('a typed note outlasts the window, above the viewer too', async () => {
    await keeper.choose(first, 'Note…')
    await page.keyboard.insertText('Ask the zebra')
    await expect.poll(() => page.evaluate('go.window.Resume.Kept().then(JSON.stringify)')).toContain('zebra')
    await page.evaluate(`go.window.Resume.Kept().then((kept) => {
      const home = Object.keys(kept).find((key) => key.startsWith('note draft')).slice('note draft'.length)
      return go.window.Resume.Keep('visits' + home, JSON.stringify([{ id: '${first.id}' }]))
    })`)
    await page.reload()
    await expect(field).toHaveValue('Ask the zebra')
    await expect(page.locator('.viewer')).toBeVisible()
    await expect(field).toBeFocused()
    await page.keyboard.press('Escape')
    await page.getByRole('button', { name: 'Keep editing' }).click()
    await field.press('Control+Enter')
    await expect(keeper.dialog).toBeHidden()
    await expect(page.locator('.viewer')).toBeVisible()
  })

  await test.step('the filter box and Search find the note', async () => {
    await keeper.show('Conversations')
    await filter.fill('ZEBRA')
    await expect(keeper.row(tagged)).toBeHidden()
    await expect(keeper.row(first).getByRole('img', { name: 'Note' })).toHaveAttribute('title', 'Ask the zebra')
    await page.keyboard.press('Control+k')
    await page.keyboard.type('zebra')
    await expect(keeper.panel.getByRole('option').filter({ hasText: first.title! })).toContainText('Note Ask the zebra')
  })
})
