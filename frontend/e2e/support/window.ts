import { createRequire } from 'node:module'
import { expect, type Locator, type Page } from '@playwright/test'
import type { Result, RunOptions } from 'axe-core'
import { rowsOf } from '../../src/shared/backend/listedRows'
import type { Finding, Listing, Plan, Request, Snapshot } from '../../src/shared/backend/types'

const axeScript = createRequire(import.meta.url).resolve('axe-core/axe.min.js')

/** Keeper's window, as a user finds things in it. Hidden panels match nothing. */
export class KeeperWindow {
  readonly sidebar: Locator
  readonly statusBar: Locator
  readonly panel: Locator
  readonly grid: Locator
  readonly rows: Locator
  readonly tickedRows: Locator
  readonly headerTick: Locator
  readonly dialog: Locator
  readonly messages: Locator

  constructor(readonly page: Page) {
    this.sidebar = page.getByRole('navigation')
    this.statusBar = page.getByRole('contentinfo')
    this.panel = page.getByRole('main').locator('> section:visible')
    this.grid = this.panel.locator('[role$="grid"]:visible')
    this.rows = this.grid.locator('.table-row')
    this.tickedRows = this.grid.getByRole('row', { selected: true })
    this.headerTick = this.grid.getByRole('checkbox', { name: 'Tick all rows shown' })
    this.dialog = page.getByRole('dialog')
    this.messages = page.getByRole('region', { name: 'Messages' })
  }

  async show(panel: string) {
    await this.sidebar.getByRole('button', { name: panel }).click()
    await expect(this.panel.getByRole('heading', { level: 1 })).toHaveText(panel)
  }

  /** Menus, dialogs and the other panels load after the first paint. */
  awaitLoaded = () => expect(this.page.locator('#root[data-loaded]')).toBeAttached({ timeout: 45_000 })

  /** A page that is still starting would make calls after Wails has closed its line. */
  async reload() {
    await this.awaitLoaded()
    await this.page.reload()
  }

  showQueue = () => this.statusBar.getByRole('button', { name: /queued|排队/ }).click()

  /** A row, by the id in its name's tooltip. */
  row({ id }: { id?: string }) {
    return this.rows.filter({ has: this.page.locator(`[data-column="name"] > [title$="${id}"]`) })
  }

  /** A workspace's heading in the Conversations panel. */
  group = (name: string) => this.rows.filter({ hasText: name }).and(this.page.locator('[aria-expanded]'))
  /** Types a path in the dialog. */
  async enter(label: string, path: string) {
    const field = this.dialog.getByRole('textbox', { name: label })
    await field.fill(path)
    await field.press('Enter')
  }

  column = (id: string) => this.rows.locator(`[data-column="${id}"] > bdi`)
  button = (name: string | RegExp) => this.panel.getByRole('button', { name })
  tick = (item: { id?: string }) => this.row(item).getByRole('checkbox').click()
  answer = (name: string | RegExp) => this.dialog.getByRole('button', { name }).click()
  expectRows = (count: number) => expect(this.grid).toHaveAttribute('aria-rowcount', String(count + 1))

  async choose(item: { id?: string }, entry: string) {
    await this.row(item).click({ button: 'right' })
    await this.page.getByRole('menuitem', { name: entry, exact: true }).click()
  }

  /** Chooses in a drop-down, by an option's place or by a part of its text. */
  async select(dropDown: Locator, option: string | number) {
    await dropDown.click()
    const options = this.page.locator('.drop-down-list').getByRole('option')
    await (typeof option === 'number' ? options.nth(option) : options.filter({ hasText: option })).click()
    await expect(dropDown).toBeFocused()
  }

  async chooseInViewer(entry: string) {
    await this.page.locator('.viewer').getByRole('button', { name: 'More actions' }).click()
    await this.page.getByRole('menuitem', { name: entry, exact: true }).click()
  }

  /** Presses the dialog's confirming button, checks the result's counts, and closes it. */
  async confirm(button: string | RegExp, counts: string | RegExp) {
    await this.answer(button)
    await this.closeResult(counts)
  }

  async closeResult(counts: string | RegExp) {
    await expect(this.dialog).toHaveAccessibleDescription(counts)
    await this.answer('Close')
  }

  /** Fails on any finding of axe, in either theme. A theme changes only colours, so the dark one needs only that rule. */
  async expectAccessible() {
    if (!(await this.page.evaluate("'axe' in window"))) await this.page.addScriptTag({ path: axeScript })
    await this.useTheme('dark')
    const dark = await this.violations({ runOnly: ['color-contrast'] })
    await this.useTheme('light')
    expect([...(await this.violations({})), ...dark]).toEqual([])
  }

  private async violations(options: RunOptions) {
    // The rest of the result is large, and slow to bring out of the page.
    const found = await this.page.evaluate<Result[]>(
      `axe.run(${JSON.stringify({ ...options, resultTypes: ['violations'] })}).then(({ violations }) => violations)`,
    )
    return found.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))
  }

  private async useTheme(theme: 'light' | 'dark') {
    // A colour in mid-transition belongs to neither theme.
    await this.page.emulateMedia({ colorScheme: theme, reducedMotion: 'reduce' })
    await expect(this.page.locator('html')).toHaveAttribute('data-theme', theme)
  }

  // Tests pick their subjects from what the backend lists, so that they do not depend on the sample's wording.
  conversations = () => this.page.evaluate<Listing>('go.window.Conversations.List(0)').then(rowsOf)
  findings = () => this.page.evaluate<Finding[]>('go.window.Doctor.Findings()')
  snapshots = () => this.page.evaluate<Snapshot[]>('go.main.App.SnapshotStats()')
  preview = (request: Request) => this.page.evaluate<Plan>(`go.window.Changes.Preview(${JSON.stringify(request)})`)
  clipboard = () => this.page.evaluate<string>('runtime.ClipboardGetText()')
}
