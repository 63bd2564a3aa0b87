// Starts Chromium, and evaluates its input's lines with Playwright's `page`, `context` and `expect` in scope.
import { createRequire } from 'node:module'
import { obeyLines } from './lines.js'

const { chromium, expect } = createRequire(new URL('../../../../frontend/', import.meta.url))('@playwright/test')
const PATIENCE_MS = 45_000

// Chromium has the same engine as Node, and takes the same flags.
const v8Flags = process.execArgv.filter((flag) => !flag.startsWith('--snapshot-blob'))
const args = ['--no-proxy-server', `--js-flags=${v8Flags.join(' ')}`]
const browser = await chromium.launch({ executablePath: process.argv[2], args })
const context = await browser.newContext({
  locale: 'en-GB',
  viewport: { width: 1100, height: 640 },
  permissions: ['clipboard-read', 'clipboard-write'],
})
context.setDefaultTimeout(PATIENCE_MS)
const problems = []
context.on('weberror', (failure) => problems.push(String(failure.error())))
context.on('console', (message) => message.text().includes('dsh-keeper-bridge:') && problems.push(message.text()))

await obeyLines({
  context,
  problems,
  page: await context.newPage(),
  expect: expect.configure({ timeout: PATIENCE_MS }),
})
await browser.close()
