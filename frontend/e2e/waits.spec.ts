import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { startDsh, type Answer } from './support/dsh'
import { expect, test } from './support/test'

const approval = (command: string) => ({
  name: 'bash',
  input: {
    command,
    description: 'Run it',
    sandbox_permissions: 'danger-full-access',
    justification: 'The build folder lies <b>outside</b> the workspace.',
  },
})
const options = [{ label: 'Top shelf' }, { label: 'Bottom shelf' }]
const question = { name: 'ask_user_question', input: { questions: [{ id: 'q', question: 'Which shelf?', options }] } }

test('says what is asked, rejects and stops, and dialogs follow the turn', async ({ launch, sandbox, page }) => {
  test.slow()
  const script: ReturnType<Answer>[] = ['Hello.']
  sandbox.command('bridge', 'install', '--yes')
  const requests: string[] = []
  const [dsh, keeper] = await Promise.all([
    startDsh(sandbox, (request) => (requests.push(request), script.shift() ?? 'Understood.')),
    launch(),
  ])
  await expect(keeper.statusBar).toContainText('DSH is running and connected')
  const id = await dsh.begin('Tidy the shed')
  const { dialog } = keeper
  const alerts = page.getByRole('region', { name: 'Current alerts' })
  const waits = page.getByRole('region', { name: 'Waiting for you' })
  const say = (text: string, ...replies: typeof script) => {
    script.push(...replies)
    return dsh.call('session.prompt', { sessionId: id, mode: 'queue', content: [{ type: 'text', text }] })
  }
  const press = (text: string, name: string) =>
    keeper.panel.getByRole('article').filter({ hasText: text }).getByRole('button', { name }).click()
  const undo = (text: string) => press(text, 'Undo from here')

  await test.step('the list rejects one approval, and the viewer the next', async () => {
    await say('Clear the build', approval('touch first'), approval('touch second'), question)
    await expect(alerts).toContainText('touch firstThe build folder lies <b>outside</b> the workspace.')
    const usual = page.viewportSize()!
    await page.setViewportSize({ ...usual, height: 690 })
    await expect(alerts.getByRole('button', { name: 'Reject' })).toBeInViewport({ ratio: 1 })
    await page.setViewportSize(usual)
    await expect(() => sandbox.command('favorite', id)).toPass()
    await keeper.show('Favourites')
    await expect(keeper.row({ id })).toContainText('Waiting')
    await expect(keeper.row({ id })).not.toContainText('Running')
    await alerts.getByRole('button', { name: 'Reject' }).click()
    await expect(alerts).toContainText('touch second')
    await keeper.choose({ id }, 'Read')
    await expect(waits).toContainText('touch second')
    await expect(waits).toContainText('danger-full-access')
    await expect(waits.getByRole('button')).toHaveText(['Open in DSH', 'Reject', 'Stop'])
    await keeper.expectAccessible()
    await waits.getByRole('button', { name: 'Open in DSH' }).click()
    await expect.poll(sandbox.revealed).toBe(`${dsh.url}/#keeper-open=${id}`)
    await waits.getByRole('button', { name: 'Reject' }).click()
    await expect(waits.getByRole('listitem')).toHaveText(['Top shelf', 'Bottom shelf'])
    await expect(waits.getByRole('button')).toHaveText(['Open in DSH', 'Stop'])
    expect(['first', 'second'].filter((name) => existsSync(join(sandbox.user, name)))).toEqual([])
  })

  await test.step('a refused undo follows when the turn ends in DSH', async () => {
    await undo('Clear the build')
    await expect(dialog).toContainText('A turn is running')
    await dsh.call('session.cancel', { sessionId: id })
    await expect(dialog).toHaveAccessibleDescription(/The model forgets this message/)
    await expect(dialog).not.toContainText('A turn is running')
    await keeper.answer('Cancel')
    await expect(waits).toHaveCount(0)
  })

  await test.step('Stop and undo is one click, unless files would change', async () => {
    await say('Ask me again', question)
    await expect(waits).toBeVisible()
    await undo('Ask me again')
    await keeper.answer('Stop and undo')
    await expect(keeper.messages).toContainText('The conversation has gone back.')

    const made = join(sandbox.user, 'made.txt')
    await say('Make a file', { name: 'write', input: { file_path: made, content: 'made\n' } }, question)
    await expect(waits).toBeVisible()
    await undo('Make a file')
    await keeper.answer('Stop and undo')
    await expect(dialog.getByRole('status')).toContainText('The turn has stopped.')
    await expect(dialog).toContainText('made.txt')
    expect(existsSync(made)).toBe(true)
    await keeper.answer(/^Undo$/)
    await expect(dialog).toHaveCount(0)
    expect(existsSync(made)).toBe(false)
  })

  await test.step('Stop and undo shows the later turns that would go too', async () => {
    await say('Count the nails')
    await expect(keeper.panel.getByText('Understood.')).toBeVisible()
    await say('Sort the nails', question)
    await expect(waits).toBeVisible()
    await undo('Count the nails')
    await keeper.answer('Stop and undo')
    await expect(dialog.getByRole('status')).toContainText('The turn has stopped.')
    await expect(dialog).toHaveAccessibleDescription(/1 later turn/)
    await keeper.answer('Cancel')
  })

  await test.step('a turn that waits for nothing is stopped, withdrawn and sent anew', async () => {
    async function begin(text: string) {
      await say(text, new Promise(() => {}))
      await expect.poll(() => requests.at(-1)).toContain(text)
      await expect(keeper.panel).toContainText('This turn is still running.')
    }
    await begin('Oil the hinges')
    await keeper.button('Stop').click()
    await expect(keeper.panel).not.toContainText('This turn is still running.')
    await expect(keeper.button('Stop')).toHaveCount(0)

    await begin('Paint the door')
    await press('Paint the door', 'Withdraw this turn')
    await expect(dialog).toContainText('The turn stays in the log.')
    await keeper.answer('Stop and withdraw')
    await expect(dialog).toHaveCount(0)

    await begin('Paint it red')
    await press('Paint it red', 'Edit and resend')
    const editor = page.getByRole('textbox', { name: 'New message' })
    await editor.fill('Paint it blue')
    await editor.press('Control+Enter')
    await keeper.answer('Stop, undo and send')
    await expect.poll(() => requests.at(-1)).toContain('Paint it blue')
    expect(requests.at(-1)).toContain('Oil the hinges')
    expect(requests.at(-1)).not.toMatch(/Paint the door|Paint it red/)
    await expect(dialog).toHaveCount(0)
  })

  await test.step("a move's preview follows too, and so does its result", async () => {
    await say('Ask once more', question)
    await expect(waits).toBeVisible()
    await keeper.button('Back').click()
    await keeper.choose({ id }, 'Move…')
    await keeper.select(dialog.getByRole('combobox'), 0)
    await expect(dialog).toContainText('A turn is running')
    sandbox.command('stop', id, '--yes')
    await expect(dialog).not.toContainText('A turn is running')
    const move = dialog.getByRole('button', { name: /^Move/ })
    await expect(move).toBeEnabled()

    await say('And again', question)
    await expect(page.locator('.alerts')).toContainText('Which shelf?')
    await move.click()
    await expect(dialog).toHaveAccessibleDescription('1 skipped')
    await dsh.call('session.cancel', { sessionId: id })
    await keeper.answer('Try again…')
    await expect(move).toBeEnabled()
    await keeper.answer('Cancel')
  })

  await say('Last question', question)
  await alerts.getByRole('button', { name: 'Stop' }).click()
  await expect(keeper.row({ id })).not.toContainText(/Waiting|Running/)
})
