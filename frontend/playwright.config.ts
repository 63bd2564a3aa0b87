import { defineConfig } from '@playwright/test'
import { findProgram, nodeFlags } from './e2e/support/processes'

export default defineConfig({
  testDir: 'e2e',
  // Long enough for a busy machine. A passing test never waits these out.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  fullyParallel: true,
  // Every test runs its own Keeper.
  workers: 2,
  forbidOnly: !!process.env.CI,
  reporter: 'list',
  use: {
    viewport: { width: 1180, height: 740 },
    actionTimeout: 30_000,
    screenshot: 'only-on-failure',
    launchOptions: {
      executablePath: findProgram('chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'),
      // Coloured fringes on text suit one screen only, and swell the README's picture.
      args: ['--disable-lcd-text', `--js-flags=${nodeFlags.join(' ')}`],
    },
  },
  projects: [
    { name: 'panels', testMatch: '*.spec.ts' },
    { name: 'screenshots', testMatch: 'screenshots.ts', timeout: 180_000 },
  ],
})
