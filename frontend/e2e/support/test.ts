import { test as base, expect } from '@playwright/test'
import { startDesktop } from './desktop'
import { Sandbox } from './sandbox'
import { KeeperWindow } from './window'

// The script that Wails adds to a development build raises these by itself, the second if an event beats its runtime.
const wailsErrors = /Cannot read properties of \w+ \(reading '(nodes|EventsNotify)'\)/

interface Fixtures {
  /** How many plain conversations to add to the sample. Null makes no home at all. */
  extra: number | null
  sandbox: Sandbox
  /** Starts Keeper, for a test that prepares the sandbox first. */
  launch: () => Promise<KeeperWindow>
  keeper: KeeperWindow
}

export const test = base.extend<Fixtures, { desktop: NodeJS.ProcessEnv }>({
  extra: [0, { option: true }],

  desktop: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const desktop = await startDesktop()
      await use(desktop.variables)
      await desktop.close()
    },
    { scope: 'worker' },
  ],

  async sandbox({ desktop, extra }, use, testInfo) {
    const sandbox = new Sandbox(desktop)
    try {
      if (extra !== null) sandbox.makeSampleHome(extra)
      await use(sandbox)
      if (testInfo.status !== testInfo.expectedStatus) await testInfo.attach('output', { body: sandbox.output })
    } finally {
      await sandbox.close()
    }
  },

  async launch({ page, sandbox, extra }, use) {
    const errors: string[] = []
    page.on('pageerror', (error) => errors.push(error.message))
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()))
    await use(async () => {
      await page.goto(await sandbox.startKeeper(extra === null ? [] : ['--home', sandbox.home]))
      await expect(page.getByRole('heading', { level: 1 })).toBeVisible({ timeout: 45_000 })
      const keeper = new KeeperWindow(page)
      await keeper.awaitLoaded()
      return keeper
    })
    expect(errors.filter((error) => !wailsErrors.test(error))).toEqual([])
  },

  keeper: async ({ launch }, use) => use(await launch()),
})

export { expect }
