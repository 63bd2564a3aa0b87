import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { startDsh, type Answer } from './support/dsh'
import { writeFile } from './support/sandbox'
import { expect, test } from './support/test'

const CODE = 'package main\n\n// greet says hello.\nfunc greet() string {\n\treturn "hello"\n}\n\nvar count = 1\n'
const bash = (command: string) => ({ name: 'bash', input: { command, description: 'Change files' } })
const RESAVE = String.raw`printf 'true\r\n' > run.sh`
const GENERATE = 'for d in a b; do mkdir -p gen/$d; for i in $(seq 1000); do echo $i > gen/$d/$i.txt; done; done'

test('shows, restores, withdraws and redoes what commands did', async ({ launch, sandbox, page }) => {
  test.slow()
  const project = join(sandbox.root, 'project')
  const [code, config] = ['main.go', 'config.yml'].map((name) => join(project, name))
  const text = () => readFileSync(code, 'utf8')
  writeFile(code, CODE)
  writeFile(config, 'port: 80\n')
  writeFile(join(project, 'run.sh'), 'true\n', 0o644)
  writeFile(join(project, 'node_modules', 'x'), '')
  const requests: string[] = []
  const script: ReturnType<Answer>[] = [
    bash(`sed -i s/\\"hello/\\"goodbye/ main.go; rm config.yml; ${RESAVE}; chmod 755 run.sh; ln -s main.go link`),
    'First done.',
    bash(`sed -i 's/= 1/= 2/' main.go; ${GENERATE}`),
    'Second done.',
  ]
  const keeper = await launch()
  sandbox.command('bridge', 'install', '--yes')
  const dsh = await startDsh(sandbox, (request) => script[requests.push(request) - 1] ?? 'Understood.')
  await expect(keeper.statusBar).toContainText('connected')
  const { sessionId: id } = await dsh.call('session.create', { cwd: project })
  const say = (sessionId: string, text: string) =>
    dsh.call('session.prompt', { sessionId, mode: 'queue', content: [{ type: 'text', text }] })
  await say(id, 'Reword it')
  await say(id, 'Generate')
  await expect(() => sandbox.command('favorite', id)).toPass()
  await keeper.show('Favourites')
  // The log opens only once Ctrl+F has been pressed.
  await page.evaluate(`{
    const { Viewer } = go.window, open = Viewer.Open
    const pressed = new Promise((done) => addEventListener('keyup', ({ key }) => key === 'f' && done()))
    Viewer.Open = (id) => pressed.then(() => open(id))
  }`)
  await keeper.choose({ id }, 'Read')
  await expect(page.locator('.viewer')).toBeVisible()
  await page.keyboard.press('Control+f')
  await expect(page.locator('.find-bar input')).toBeFocused()
  await page.keyboard.press('Escape')
  await expect(keeper.panel).toContainText('Second done.')

  const { dialog, panel } = keeper
  const tab = (name: RegExp) => panel.getByRole('radio', { name })
  const row = (name: string) => panel.getByRole('listitem').filter({ hasText: name })
  const line = (name: string) => dialog.getByRole('listitem').filter({ hasText: name })

  await test.step('each turn has its count, and the tab a highlighted diff', async () => {
    await expect(tab(/^Changes/)).toHaveText('Changes 2,004')
    await expect(panel.getByRole('img', { name: '2,001 files changed' })).toBeVisible()
    await expect(panel.getByRole('group', { name: '2,001 files changed' })).toContainText(/gen.*and 1,981 more files/)
    await keeper.expectAccessible()
    await tab(/^Changes/).click()
    await expect(row('gen/')).toContainText('2,000 files')
    await expect(row('config.yml')).toContainText(/Removed.*turn 1 · by a command/)
    await expect(row('run.sh')).toContainText('644 → 755')
    await row('run.sh').getByRole('button').first().click()
    await expect(row('run.sh')).toContainText('The text is the same. The line endings change from LF to CRLF.')
    await row('main.go').getByRole('button').first().press('Enter')
    await expect(row('main.go').locator('.added .hljs-string')).toHaveText('"goodbye"')
    await keeper.expectAccessible()
  })

  await test.step("one file loses one turn's change", async () => {
    await keeper.select(panel.getByRole('combobox', { name: 'Which turns' }), 'Turn 1 ')
    await expect(panel.getByRole('listitem')).toHaveCount(4)
    await keeper.button('Restore main.go').click()
    await expect(line('main.go')).toContainText('Merged')
    await keeper.answer('Restore file')
    await expect(keeper.messages).toContainText('1 file is restored.')
    expect([text(), existsSync(config)]).toEqual([CODE.replace('= 1', '= 2'), false])
  })

  await test.step('any two versions are compared, and one is put back', async () => {
    await keeper.button('History of main.go').press('Enter')
    const history = panel.getByRole('region', { name: 'History of main.go' })
    await expect(history.locator('.diff .added')).toHaveText(/count = 2/)
    await history.getByRole('radio', { name: 'Compare from: As the first turn found it' }).check()
    await expect(history.locator('.diff .added')).toHaveCount(2)
    await keeper.expectAccessible()
    const newest = history.getByRole('row', { name: /Turn 2/ })
    await newest.getByRole('button', { name: 'Put back…' }).click()
    await expect(line('main.go')).toContainText('goodbye')
    await keeper.answer('Put back')
    await expect(newest).toContainText('As now')
    expect(text()).toMatch(/goodbye.*= 2/s)
    await page.keyboard.press('Escape')
    await expect(keeper.button('History of main.go')).toBeFocused()
  })

  await test.step('the undo dialog groups 2,000 files', async () => {
    writeFile(join(project, 'gen', 'b', '7.txt'), 'mine\n')
    await tab(/^Messages/).click()
    await keeper.button('Undo from here').first().click()
    await expect(dialog).toContainText('2,003 of 2,004 files ticked')
    await expect(dialog).toContainText('3 to restore · 2,000 to remove · 2,003 known from checkpoints')
    await expect(dialog).toContainText(
      'not covered. Nor are folders that are ignored or could not be read: node_modules/.',
    )
    await line('gen/').getByRole('button').click()
    await dialog.getByRole('checkbox', { name: 'Tick the files in b/' }).uncheck()
    await expect(dialog).toContainText('1,004 of 2,004')
    await dialog.getByRole('checkbox', { name: 'Tick the files in b/' }).check()
    await expect(dialog).toContainText('2,003 of 2,004')
    await dialog.getByRole('button', { name: 'Diff of main.go' }).click()
    await expect(line('main.go')).toContainText('"hello"')
    await keeper.expectAccessible()
    await dialog.getByRole('checkbox', { name: /Show only the 1/ }).check()
    await expect(dialog.getByRole('listitem')).toHaveText(/gen\/b\/7.txt.*Changed since/)
    await keeper.answer('Cancel')
  })

  await test.step('a withdrawal takes its files, and a redo brings both back', async () => {
    await keeper.button('Withdraw this turn').first().click()
    await dialog.getByRole('radio', { name: 'Conversation and files' }).click()
    await expect(line('link')).toContainText('Link')
    await expect(line('run.sh')).toContainText('The text is the same. The line endings change from CRLF to LF.')
    await keeper.expectAccessible()
    await keeper.answer('Withdraw')
    await expect(keeper.messages).toContainText('4 files are restored.')
    expect([text(), existsSync(config)]).toEqual([CODE.replace('= 1', '= 2'), true])

    await tab(/^Changes/).click()
    await expect(row('config.yml')).toContainText('Now as before')
    await tab(/^Messages/).click()

    await keeper.button('Continue from before the rewind').click()
    await dialog.getByRole('radio', { name: 'Conversation and files' }).click()
    await expect(dialog).toContainText('4 of 4 files ticked')
    await keeper.expectAccessible()
    await keeper.answer('Continue in a new conversation')
    await expect(panel.getByRole('heading', { level: 1 })).toHaveText(/\(1\)$/)
    expect([text().includes('goodbye'), existsSync(config)]).toEqual([true, false])
    await say((await keeper.conversations()).find(({ parent }) => parent === id)!.id, 'Go on')
    await expect(panel).toContainText('Understood.')
    expect(requests.at(-1)).toContain('First done.')
  })

  await test.step('the delete dialog groups them too', async () => {
    sandbox.command('unfavorite', id)
    await keeper.show('Conversations')
    await panel.getByRole('searchbox').fill(id)
    await keeper.choose({ id }, 'Delete…')
    await dialog.getByRole('checkbox', { name: 'Also delete the files' }).check()
    await expect(dialog).toContainText('2,000 known from checkpoints')
    await dialog.getByRole('button', { name: /^gen\// }).click()
    await dialog.getByRole('checkbox', { name: 'Tick the files in b/' }).uncheck()
    await expect(dialog).toHaveAccessibleDescription(/1,001 project files/)
    await dialog.getByRole('checkbox', { name: 'Tick the files in b/' }).check()
    await expect(dialog).toHaveAccessibleDescription(/2,000 project files/)
    await keeper.expectAccessible()
    await keeper.answer('Cancel')
  })

  await test.step('checkpoints are switched off and cleaned by workspace', async () => {
    await keeper.show('Snapshot cleanup')
    await tab(/^Checkpoints/).click()
    const workspace = panel.getByRole('group', { name: project })
    await expect(workspace).toContainText(/\d checkpoints/)
    await expect(panel).toContainText('It has no checkpoints now.')
    await workspace.getByRole('checkbox').uncheck()
    await expect(workspace).toContainText('switched off for')
    await keeper.expectAccessible()
    await workspace.getByRole('button', { name: 'Clean up…' }).click()
    await keeper.answer('Delete permanently')
    await expect(keeper.messages).toContainText('is free again')
    expect(readdirSync(join(project, 'gen', 'a'))).toHaveLength(1000)

    await keeper.show('Settings')
    await panel.getByRole('checkbox', { name: /^Record the workspace/ }).uncheck()
    await expect.poll(() => sandbox.command('config', 'get', 'checkpoints').trim()).toBe('false')
  })
})
