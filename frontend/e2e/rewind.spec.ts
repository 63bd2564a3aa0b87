import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Locator } from '@playwright/test'
import { startDsh, type Answer } from './support/dsh'
import { Log, text } from './support/log'
import { pick } from './support/sample'
import { writeFile, type Sandbox } from './support/sandbox'
import { writeStory } from './support/story'
import { expect, test } from './support/test'
import type { KeeperWindow } from './support/window'

const NOTES = 'first line\r\nsecond line\r\n'

async function read(keeper: KeeperWindow, sandbox: Sandbox, id: string) {
  await expect(() => sandbox.command('favorite', id)).toPass()
  await keeper.show('Favourites')
  await keeper.choose({ id }, 'Read')
}

/** Drops or pastes files of these sizes. Each holds its own name, again and again. */
function hand(target: Locator, how: 'drop' | 'paste', sizes: Record<string, number>) {
  return target.evaluate(
    (element, { how, sizes }) => {
      const data = new DataTransfer()
      for (const [name, size] of Object.entries(sizes)) data.items.add(new File([''.padEnd(size, `<${name}>`)], name))
      const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data }
      element.dispatchEvent(how === 'drop' ? new DragEvent(how, options) : new ClipboardEvent(how, options))
    },
    { how, sizes },
  )
}

test('takes files and model back, and resends once DSH is connected', async ({ launch, sandbox }) => {
  const [notes, added, kept] = ['notes.txt', 'added.txt', 'kept.txt'].map((name) => join(sandbox.user, name))
  writeFile(notes, NOTES)
  const requests: string[] = []
  const script: ReturnType<Answer>[] = [
    'Hello.',
    { name: 'read', input: { file_path: notes } },
    { name: 'edit', input: { file_path: notes, old_string: 'second', new_string: 'wrecked' } },
    { name: 'write', input: { file_path: added, content: 'by the model\n' } },
    { name: 'bash', input: { command: 'rm -f kept.txt', description: 'Make room' } },
    { name: 'write', input: { file_path: kept, content: 'by the model\n' } },
    'All tidied.',
  ]
  const [dsh, keeper] = await Promise.all([
    startDsh(sandbox, (request) => script[requests.push(request) - 1] ?? 'Understood.'),
    launch(),
  ])
  const id = await dsh.begin('Say hello')
  await dsh.call('session.prompt', { sessionId: id, mode: 'queue', content: [{ type: 'text', text: 'Tidy up' }] })
  await read(keeper, sandbox, id)
  await expect(keeper.panel).toContainText('All tidied.')
  writeFile(kept, 'by the model\nand by hand\n')

  const { dialog } = keeper
  const message = keeper.panel.getByRole('article').filter({ hasText: 'Tidy up' })
  const press = (name: string) => message.getByRole('button', { name, exact: true }).click()
  const field = message.getByRole('textbox', { name: 'New message' })
  const attachments = message.getByRole('listitem')
  const line = (name: string) => dialog.getByRole('listitem').filter({ hasText: name })

  await test.step('unconnected, the editor says so and keeps the draft', async () => {
    await press('Edit and resend')
    await expect(field).toBeFocused()
    await expect(field).toHaveValue('Tidy up')
    await field.fill('Be gentle')
    await hand(field, 'paste', { 'pasted.txt': 40 })
    await expect(attachments).toHaveCount(1)
    const many = Object.fromEntries(Array.from({ length: 10 }, (_, place) => [`dropped-${place}.txt`, 40]))
    await hand(field, 'drop', { 'huge.txt': (8 << 20) + 1, ...many })
    await expect(message.getByRole('alert')).toHaveText(/huge.txt .* over 8 MB.*dropped-9.txt .* 10 files at most/)
    await press('Remove dropped-0.txt')
    await expect(message).toContainText('your draft is kept')
    await expect(message.getByRole('button', { name: 'Send…' })).toBeDisabled()
    await keeper.expectAccessible()
    await field.press('Escape')
    await expect(field).toBeHidden()
  })

  await test.step('an undo is refused, and offers to connect', async () => {
    await press('Undo from here')
    await expect(dialog).toContainText('nothing was changed')
    await expect(dialog.getByRole('button', { name: 'Undo', exact: true })).toBeDisabled()
    await keeper.answer(/^Connect/)
    await keeper.answer(/^Connect/)
    await keeper.answer('Close')
    await expect(keeper.statusBar).toContainText('connected')
  })

  await test.step('the dialog ticks only what is safe, and the rollback can be undone', async () => {
    await press('Undo from here')
    await expect(line('notes.txt')).toContainText(/Approximate.*Only its text is known.*−wrecked line.*\+second line/)
    await expect(line('added.txt').getByRole('checkbox')).toBeChecked()
    await expect(line('kept.txt')).toContainText(/Changed since.*Named by a command.*“rm -f kept.txt” may have/)
    await expect(line('kept.txt').getByRole('checkbox')).not.toBeChecked()
    await expect(dialog).toContainText('Shell commands ran')
    await expect(dialog).toContainText("The model's memory comes back only in a new conversation.")
    await keeper.expectAccessible()

    await dialog.getByRole('radio', { name: 'Files only' }).click()
    await line('added.txt').getByRole('checkbox').uncheck()
    await line('kept.txt').getByRole('checkbox').check()
    await keeper.answer('Restore files')
    await expect(keeper.messages).toContainText('2 files are restored.')
    expect([readFileSync(notes, 'utf8'), existsSync(added), existsSync(kept)]).toEqual([NOTES, true, false])
    await keeper.messages.getByRole('button', { name: 'Undo the file rollback' }).click()
    await expect(dialog).toContainText("What this replaced is in Keeper's bin.")
    await keeper.closeResult('1 done')
    expect(readFileSync(notes, 'utf8')).toContain('wrecked')
    expect(readFileSync(kept, 'utf8')).toContain('by hand')
  })

  await test.step('the kept draft replaces the turn', async () => {
    await press('Edit and resend')
    await expect(field).toHaveValue('Be gentle')
    await expect(attachments).toHaveCount(9)
    const picker = message.locator('input[type=file]')
    await picker.setInputFiles({ name: 'data.zip', mimeType: 'application/zip', buffer: Buffer.from('PK\0') })
    await expect(message.getByRole('alert')).toHaveText(/^data.zip is not attached. This DSH takes only images/)
    await picker.setInputFiles(join(import.meta.dirname, '../../backend/tray/desktop/icons/app.png'))
    await expect(message.getByRole('alert')).toHaveText(/^app.png is not attached.*does not take images/)
    await expect(attachments).toHaveCount(9)
    await field.press('Control+Enter')
    await expect(line('notes.txt').getByRole('checkbox')).toBeChecked()
    await keeper.answer('Undo and send')
    await expect(keeper.panel.getByText('Understood.')).toBeInViewport()
    await expect(keeper.panel.getByRole('region', { name: 'Conversation' })).toBeFocused()
    await expect(field).toBeHidden()
    const remembered = requests.at(-1)!.match(/Say hello|Tidy up|All tidied|Be gentle|<(pasted|dropped-[08]).txt>/g)
    expect([...new Set(remembered)]).toEqual(['Say hello', 'Be gentle', '<pasted.txt>', '<dropped-8.txt>'])
    expect([readFileSync(notes, 'utf8'), existsSync(added), existsSync(kept)]).toEqual([NOTES, false, true])
  })
})

test('withdraws one turn while DSH is closed, and then undoes further back', async ({ keeper, sandbox, page }) => {
  const rewound = (id: string): boolean[] =>
    JSON.parse(sandbox.command('show', id, '--json')).turns.map((turn: { rewound: boolean }) => turn.rewound)
  const listed = (await keeper.conversations()).filter(({ origin, blank, why }) => !origin && !blank && !why)
  const { id } = pick(
    listed.sort((a, b) => a.bytes - b.bytes),
    (conversation) => rewound(conversation.id).length === 3,
  )
  await read(keeper, sandbox, id)

  await keeper.button('Withdraw this turn').nth(1).click()
  await expect(keeper.dialog).toHaveAccessibleDescription(/forgets this one turn/)
  await expect(keeper.dialog).toContainText('A branch made in DSH from before this withdrawal gives it back')
  await keeper.answer('Withdraw')
  await expect(keeper.button('Withdraw this turn')).toHaveCount(2)
  await expect(keeper.panel.getByRole('region', { name: 'Conversation' })).toBeFocused()
  expect(rewound(id)).toEqual([false, true, false])

  await keeper.button('Undo from here').nth(1).click()
  await expect(keeper.dialog).toHaveAccessibleDescription(/already forgotten this message.* 1 later turn too\./)
  await keeper.answer('Cancel')

  await keeper.button('Undo from here').first().click()
  await expect(keeper.dialog).toHaveAccessibleDescription(/and 1 later turn\./)
  await expect(keeper.dialog.getByRole('radio').first()).toBeFocused()
  await page.keyboard.press('Shift+Tab')
  await expect(keeper.dialog.getByRole('button').last()).toBeFocused()
  await page.keyboard.press('Tab')
  await expect(keeper.dialog.getByRole('radio').first()).toBeFocused()
  await keeper.answer('Undo')
  await expect(keeper.button('Withdraw this turn')).toHaveCount(0)
  expect(rewound(id)).toEqual([true, true, true])

  await keeper.button('Undo from here').first().click()
  await expect(keeper.dialog).toHaveAccessibleDescription('The model has already forgotten this.')
  await expect(keeper.dialog.getByRole('button').last()).toBeDisabled()
})

test("starts a draft with the old message's image", async ({ launch, sandbox }) => {
  const { id } = writeStory(sandbox)
  const keeper = await launch()
  await read(keeper, sandbox, id)
  await keeper.panel.getByRole('option').first().click()
  const message = keeper.panel.getByRole('article').filter({ hasText: 'Fix the importer' })
  await message.getByRole('button', { name: 'Edit and resend' }).click()
  await expect(message.getByRole('listitem')).toHaveText(/^shot.png[\d.]+\sKB$/)
})

test('shows what is queued in DSH, and takes it back with the turn', async ({ launch, sandbox }) => {
  const followUp = { id: 'follow-up', role: 'user', content: [text('Then deploy it')], source: { kind: 'user' } }
  const { id } = new Log(sandbox, 'stopped', { isSeeded: false, delegationDepth: 0 })
    .turn(text('Rewrite the config'))
    .event('agent/inbox/spliced', { target: 'next-turn', start: 0, inserted: [followUp] })
    .end()
    .flush()
  const keeper = await launch()
  await read(keeper, sandbox, id)
  const waiting = keeper.panel.getByRole('region', { name: /^Queued in DSH/ })
  await expect(waiting).toHaveText('Then deploy it')
  await keeper.expectAccessible()

  await keeper.button('Undo from here').click()
  await expect(keeper.dialog.getByRole('region', { name: /taken back too/ })).toHaveText('Then deploy it')
  await keeper.answer('Undo')
  await expect(waiting).toBeHidden()
  expect(JSON.parse(sandbox.command('show', id, '--json')).queued).toEqual([])
})
