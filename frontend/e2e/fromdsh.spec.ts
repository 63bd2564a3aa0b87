import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { startDsh, type Answer } from './support/dsh'
import { expect, test } from './support/test'

test("each control in real DSH's page opens its dialog, and DSH shows the result", async ({
  launch,
  sandbox,
  page,
  context,
}) => {
  test.slow()
  const [project, elsewhere] = ['project', 'elsewhere'].map((name) => join(sandbox.root, name)) as [string, string]
  for (const folder of [project, elsewhere]) mkdirSync(folder)
  const script: ReturnType<Answer>[] = []
  const requests: string[] = []
  sandbox.takeSecondLaunches()
  const [dsh, keeper] = await Promise.all([
    startDsh(sandbox, (request) => (requests.push(request), script.shift() ?? 'Understood.')),
    launch(),
  ])
  const { workspace } = await dsh.call('workspace.create', { path: project })
  await dsh.call('workspace.create', { path: elsewhere })
  const { sessionId: id } = await dsh.call('session.create', { workspaceId: workspace.workspaceId })
  const tab = await context.newPage()
  const { dialog } = keeper
  const message = (text: string) => tab.locator('[data-chat-flow-kind=user]').filter({ hasText: text })
  async function press(text: string, name: string) {
    await message(text).scrollIntoViewIfNeeded()
    await message(text).getByRole('button', { name }).click()
  }
  const expectStruck = (text: string) => expect(message(text)).toHaveCSS('text-decoration-line', 'line-through')
  async function say(text: string, ...replies: ReturnType<Answer>[]) {
    script.push(...replies, `Done: ${text}`)
    await dsh.call('session.prompt', { sessionId: id, mode: 'queue', content: [{ type: 'text', text }] })
    await expect(tab.getByText(`Done: ${text}`)).toBeVisible()
  }
  async function choose(item: string) {
    await tab.getByRole('button', { name: "Keeper's actions" }).click()
    await tab.getByRole('menuitem', { name: item, exact: true }).click()
  }
  await page.evaluate(`{
    const back = go.window.Resume.BackToDSH
    window.returns = 0
    go.window.Resume.BackToDSH = () => back().then(() => returns++)
  }`)
  let returns = 0
  const expectBackInDsh = () => expect.poll(() => page.evaluate('returns')).toBe(++returns)

  await test.step('Keeper asks for a reload until a page has connected', async () => {
    await tab.goto(dsh.url)
    await expect(tab.getByRole('button', { name: 'Settings' })).toBeVisible()
    sandbox.command('bridge', 'install', '--yes')
    await expect(keeper.statusBar).toContainText("If DSH's page is open, reload it")
    await dsh.call('session.prompt', { sessionId: id, mode: 'queue', content: [{ type: 'text', text: 'Begin' }] })
    await tab.goto('about:blank')
    await tab.goto(`${dsh.url}/#keeper-open=${id}`)
    await expect(keeper.statusBar).toContainText('Changes show in DSH at once.')
    await expect(tab.getByText('Understood.', { exact: true })).toBeVisible()
  })

  await test.step("a turn's count has a command's files too, and opens that turn's changes", async () => {
    await say('Make two', { name: 'bash', input: { command: 'echo 1 > one; echo 2 > two', description: 'Make two' } })
    await say('Make three', { name: 'write', input: { file_path: 'three', content: '3' } })
    await expect(tab.getByRole('button', { name: /files? changed/ })).toHaveText(['2 files changed', '1 file changed'])
    await tab.getByRole('button', { name: '2 files changed' }).click()
    await expect(keeper.panel.getByRole('combobox', { name: 'Which turns' })).toHaveText(/^Turn 2 /)
  })

  await test.step("a second click takes the first one's place with none of its choices, and Cancel leads back", async () => {
    await press('Make two', 'Undo from here')
    await expect(dialog).toHaveAccessibleName('Undo from this message (turn 2)')
    await dialog.getByRole('radio', { name: /^Files/ }).click()
    await press('Make three', 'Undo from here')
    await expect(dialog).toHaveAccessibleName('Undo from this message (turn 3)')
    await expect(dialog.getByRole('radio').first()).toBeChecked()
    await keeper.answer('Cancel')
    await expectBackInDsh()
    expect(existsSync(join(project, 'three'))).toBe(true)
  })

  await test.step('edit and resend, and withdraw', async () => {
    await press('Make three', 'Edit and resend')
    const editor = page.getByRole('textbox', { name: 'New message' })
    await expect(editor).toBeFocused()
    await expect(editor).toBeInViewport({ ratio: 1 })
    await expect(editor).toHaveValue('Make three')
    await editor.fill('Make none')
    await editor.press('Control+Enter')
    await expect(dialog).toContainText('three')
    await keeper.answer('Undo and send')
    await expectBackInDsh()
    await expectStruck('Make three')
    await expect(message('Make none')).toBeVisible()
    await expect(message('Make three').getByRole('button', { name: 'Withdraw this turn' })).toHaveCount(0)
    expect(existsSync(join(project, 'three'))).toBe(false)

    await expect(tab.getByText('Understood.')).toHaveCount(2)
    await press('Make two', 'Withdraw this turn')
    await expect(dialog).toContainText('The model forgets this one turn.')
    await keeper.answer('Withdraw')
    await expectBackInDsh()
    await expectStruck('Make two')
    await say('Go on')
    expect(requests.at(-1)).not.toMatch(/Make two|Make three/)
  })

  await test.step('the star and the bell act at once, and the star guards against Delete', async () => {
    const header = tab.locator('header')
    await header.getByRole('button', { name: 'Add to favourites' }).click()
    await tab.getByRole('button', { name: 'Mute alerts' }).click()
    await expect(tab.getByRole('button', { name: 'Unmute alerts' })).toBeVisible()
    expect(readFileSync(join(sandbox.home, 'keeper', 'settings.json'), 'utf8')).toMatch(/"alertSound": ?false/)
    await choose('Delete…')
    await expect(dialog).toContainText(/favourite/i)
    await expect(dialog.getByRole('button', { name: 'Delete', exact: true })).toBeDisabled()
    await keeper.answer('Cancel')
    await expectBackInDsh()
    await header.getByRole('button', { name: 'Remove from favourites' }).click()
  })

  await test.step('only Keeper lifts a lock, and not by a click that meets the dialog as it comes up', async () => {
    const isLocked = async () => (await keeper.conversations()).find((row) => row.id === id)?.locked
    await choose('Lock')
    await expect.poll(isLocked).toBe(true)
    await page.evaluate(`new MutationObserver((_, observer) => {
      const button = document.querySelector('[role=dialog] .primary')
      if (!button) return
      observer.disconnect()
      button.click()
    }).observe(document.body, { childList: true, subtree: true })`)
    await choose('Unlock…')
    await expect(dialog.getByRole('button', { name: 'Unlock' })).toBeEnabled()
    expect(await isLocked()).toBe(true)
    await keeper.answer('Unlock')
    await expectBackInDsh()
    expect(await isLocked()).toBe(false)
  })

  await test.step('export, move, hand over and delete', async () => {
    await page.evaluate('document.activeElement.blur()')
    await page.keyboard.down('Enter')
    await choose('Export…')
    await expect(dialog.getByRole('button', { name: 'Export 1' })).toBeEnabled()
    await expect(dialog.getByRole('textbox')).toBeFocused()
    // It is still held from DSH's menu.
    await page.keyboard.down('Enter')
    await page.keyboard.up('Enter')
    await keeper.dialog.getByRole('textbox', { name: 'Save as' }).fill(join(sandbox.root, 'talk.zip'))
    await keeper.confirm('Export 1', '1 done')
    await expectBackInDsh()
    expect(existsSync(join(sandbox.root, 'talk.zip'))).toBe(true)

    await choose('Move…')
    await keeper.select(dialog.getByRole('combobox'), elsewhere)
    await keeper.answer('Move 1')
    await expectBackInDsh()
    await expect(message('Go on')).toBeVisible()
    expect((await keeper.conversations()).find((row) => row.id === id)?.cwd).toBe(elsewhere)

    await choose('Hand over…')
    await dialog.getByRole('textbox').pressSequentially('Mine. ')
    await choose('Delete…')
    await expect(page.getByText('Finish or close this dialog first')).toBeVisible()
    await expect(dialog.getByRole('textbox')).toHaveValue(/Mine\. /)
    await keeper.answer('Start the new conversation')
    await expectBackInDsh()
    expect(sandbox.revealed(), 'a second tab').toBeUndefined()
    await expect(message('Mine.')).toBeVisible()

    await expect(tab.getByText('Understood.', { exact: true })).toBeVisible()
    const before = JSON.parse(sandbox.command('bin', 'list', '--json')).entries.length
    await choose('Delete…')
    await dialog.getByRole('radio', { name: /Keeper's bin/ }).check()
    await keeper.answer('Delete 1')
    await expectBackInDsh()
    await expect(message('Mine.')).toHaveCount(0)
    // With no conversation on show, DSH gives its notice for new users.
    await tab.getByRole('button', { name: 'Continue' }).click()
    await tab.getByRole('button', { name: `Keeper's bin: ${before + 1}` }).click()
    await expect(keeper.panel.getByRole('heading', { level: 1 })).toHaveText('Bin')
  })
})
