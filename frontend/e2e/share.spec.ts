import { join } from 'node:path'
import { Log, text } from './support/log'
import { expect, test } from './support/test'

test('masks copied Markdown, and warns of the secrets in a brief and an export', async ({ launch, sandbox }) => {
  const key = `sk-${'0a1b'.repeat(8)}`
  new Log(sandbox, 'keys')
    .turn(text(`用这个${key}试试`))
    .event('session/title', { title: 'Keys' })
    .call('read', { file_path: '.env' }, 'DB_PASSWORD=hunter22')
    .reply(text('I logged in with hunter22.'))
    .end()
    .flush()
  const keeper = await launch()
  await keeper.show('Conversations')
  await keeper.panel.getByRole('searchbox').fill('keys')
  await keeper.choose({ id: 'keys' }, 'Export…')
  await keeper.dialog.getByRole('textbox', { name: 'Save as' }).fill(join(sandbox.root, 'keys.zip'))
  await keeper.answer('Export 1')
  await expect(keeper.dialog).toContainText('1 conversation in this zip holds keys')
  await expect(keeper.dialog).toContainText('not masked: 2.')
  await keeper.answer('Close')

  await keeper.row({ id: 'keys' }).locator('[data-column="name"]').dblclick()
  await keeper.chooseInViewer('Copy the conversation as Markdown')
  await expect(keeper.messages).toContainText('Copied, with 2 secrets masked.')
  expect(await keeper.clipboard()).toMatch(/用这个•••试试.*I logged in with •••\./s)
  await keeper.messages.getByRole('button', { name: 'Copy unmasked' }).click()
  await expect.poll(keeper.clipboard).toContain(key)

  await keeper.chooseInViewer('Hand over…')
  await expect(keeper.dialog.getByRole('status')).toContainText('holds 2 keys, tokens or passwords')
  await expect(keeper.dialog.getByRole('textbox')).toHaveValue(new RegExp(key))
  await keeper.dialog.getByRole('textbox').fill('Go on with hunter22')
  await expect(keeper.dialog.getByRole('status')).toContainText('holds 1 key,')
  await keeper.dialog.getByRole('textbox').fill('Go on')
  await expect(keeper.dialog.getByRole('status')).toHaveCount(0)
  await keeper.answer('Cancel')

  // The offer names no conversation, so it must not stand under another.
  await keeper.chooseInViewer('Copy the conversation as Markdown')
  await expect(keeper.messages).toContainText('Copy unmasked')
  await keeper.button(/^Back$/).click()
  await expect(keeper.messages).toBeEmpty()
})
