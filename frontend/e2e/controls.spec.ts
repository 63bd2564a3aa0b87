import { expect, test } from './support/test'

test('segments, hints and the status bar work by keyboard and by pointer', async ({ keeper, page }) => {
  await keeper.show('Conversations')

  await test.step('segments are one stop for Tab, and the arrows choose', async () => {
    const segment = (name: string) => keeper.panel.getByRole('radio', { name, exact: true })
    const names = await keeper.panel.getByRole('radio').allTextContents()
    await segment(names[0]!).click()
    for (const [key, place] of [
      ['ArrowRight', 1],
      ['End', 2],
      ['ArrowDown', 0],
      ['ArrowLeft', 2],
      ['ArrowUp', 1],
    ] as const) {
      await page.keyboard.press(key)
      await expect(segment(names[place]!)).toBeFocused()
      await expect(keeper.panel.getByRole('radio', { checked: true })).toHaveText(names[place]!)
    }
    await page.keyboard.press('Tab')
    await expect(keeper.panel.locator('[role=radio]:focus')).toHaveCount(0)
    await page.keyboard.press('Shift+Tab')
    await expect(segment(names[1]!)).toBeFocused()
  })

  await test.step('a hint lies over its button, and goes with the pointer or with Escape', async () => {
    const [button, hint] = [keeper.button('Export…'), page.locator('.hint')]
    await button.hover()
    await expect(button).toHaveAccessibleDescription('Tick at least one row first.')
    await expect(hint).toBeInViewport({ ratio: 1 })
    const [below, above] = [(await button.boundingBox())!, (await hint.boundingBox())!]
    expect(Math.round(below.y - above.y - above.height)).toBe(6)
    await keeper.grid.hover()
    await expect(hint).toHaveCount(0)

    const wouldSubmitAForm = (one: Element) =>
      one.dispatchEvent(new MouseEvent('click', { bubbles: true, cancelable: true }))
    expect(await keeper.button('Move…').evaluate(wouldSubmitAForm)).toBe(false)
    await keeper.button('Move…').focus()
    await page.keyboard.press('Tab')
    await expect(hint).toBeVisible()
    await page.keyboard.press('Escape')
    await expect(hint).toHaveCount(0)
    await expect(button).toBeFocused()
  })

  await test.step("DSH's state is explained until a second click or Escape", async () => {
    const state = keeper.statusBar.getByRole('button', { name: 'DSH is closed' })
    await state.click()
    await expect(keeper.dialog).toBeInViewport({ ratio: 1 })
    await state.click()
    await expect(keeper.dialog).toHaveCount(0)
    await state.press('Enter')
    await expect(keeper.dialog).toBeFocused()
    await page.keyboard.press('Escape')
    await expect(keeper.dialog).toHaveCount(0)
    await expect(state).toBeFocused()
  })
})
