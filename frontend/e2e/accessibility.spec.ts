import { expect, test } from './support/test'

// The dialogs that need a prepared home are checked in their own tests.

test('every panel is accessible', async ({ keeper }) => {
  test.slow()
  for (const entry of await keeper.sidebar.getByRole('button').all()) {
    await entry.click()
    await expect(keeper.panel.getByRole('progressbar')).toHaveCount(0)
    await keeper.expectAccessible()
  }
})

test('the dialogs of a list are accessible', async ({ keeper, page }) => {
  test.slow()
  await keeper.show('Conversations')
  await keeper.group('web-shop').getByRole('checkbox').click()

  await keeper.button('Move…').click()
  await keeper.select(keeper.dialog.getByRole('combobox'), 0)
  await expect(keeper.dialog.getByRole('listitem').first()).toBeVisible()
  await keeper.expectAccessible()
  await keeper.answer('Cancel')

  await keeper.button('Delete…').click()
  await keeper.dialog.getByRole('radio', { name: 'Delete permanently' }).click()
  await expect(keeper.dialog.getByRole('button').last()).toBeEnabled()
  await keeper.answer(/^Delete \d/)
  await expect(keeper.dialog).toContainText('This cannot be undone')
  await keeper.expectAccessible()
  await page.keyboard.press('Escape')

  await keeper.button('Export…').click()
  await expect(keeper.dialog.getByRole('textbox')).not.toBeEmpty()
  await keeper.expectAccessible()
  await keeper.dialog.getByRole('textbox').press('Enter')
  await expect(keeper.dialog).toHaveAccessibleDescription(/^\d+ done$/)
  await keeper.expectAccessible()
})
