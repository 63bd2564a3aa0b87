import { randomUUID } from 'node:crypto'
import { within } from './control.js'

/** @import { Command, NumberedCommand, Report } from '../types/channel.js' */

/**
 * @typedef {object} Page
 * @property {string} viewing the conversation that it shows, while it is visible and focused
 * @property {boolean} listens it listens for all tabs, so the host nearly always hears when it is closed
 * @property {number} seenAt
 * @property {number} focusedAt
 * @property {boolean} silent it missed a command, and has not reported since
 * @property {NumberedCommand[]} commands
 */

const ANSWER_TIMEOUT_MS = 2500
/** A listening page that is late is most likely busy, and giving up on it would open a second tab. */
const BUSY_TIMEOUT_MS = 15_000
/** A focused page reports every 3 s, and any other with each wake. */
const VIEWING_DURATION_MS = 7000
const PAGE_DURATION_MS = 90_000
const WAKE_INTERVAL_MS = 20_000
/** How long a desktop app that is being raised has to show its page. */
const NEXT_PAGE_TIMEOUT_MS = 30_000
const MAX_PAGES = 64
const MAX_COMMANDS = 256

/** The open pages of DSH that have our half. They fetch their commands, and report how each went. */
export class Pages {
  /** @type {Map<string, Page>} */
  #pages = new Map()
  /** @type {Map<number, (done: boolean) => void>} */
  #awaited = new Map()
  /** @type {Set<() => void>} */
  #sleepers = new Set()
  /** @type {{ command: Command, until: number } | undefined} */
  #forNextPage
  #revision = randomUUID()
  #commandCount = 0
  /** Whether a page with this version's half has reported. One that was open before has none, or an older one. */
  wasReached = false

  get count() {
    return this.#current().length
  }

  #current() {
    for (const [name, page] of this.#pages) if (Date.now() - page.seenAt > PAGE_DURATION_MS) this.#pages.delete(name)
    return [...this.#pages.values()]
  }

  /** @param {string} id */
  isViewed(id) {
    return this.#current().some((page) => page.viewing === id && Date.now() - page.seenAt < VIEWING_DURATION_MS)
  }

  /**
   * Takes a page's report, and gives its new commands.
   * @param {Report} report
   */
  exchange({ page: name, viewing, listens, results }) {
    if (!this.#pages.has(name) && this.count >= MAX_PAGES) return []
    const known = this.#pages.get(name)
    const page = known ?? { viewing, listens, seenAt: 0, focusedAt: 0, silent: false, commands: [] }
    Object.assign(page, { viewing, listens, seenAt: Date.now(), silent: false }, viewing && { focusedAt: Date.now() })
    this.#pages.set(name, page)
    for (const [number, done] of results) this.#awaited.get(number)?.(done)
    if (this.#forNextPage && Date.now() < this.#forNextPage.until) this.#queue(page, this.#forNextPage.command)
    this.#forNextPage = undefined
    return page.commands.splice(0)
  }

  /** @param {string} name */
  drop(name) {
    this.#pages.delete(name)
  }

  /** Has every page report. */
  wake() {
    this.#revision = randomUUID()
    for (const sleeper of this.#sleepers) sleeper()
  }

  /**
   * Gives the revision once it differs from the one that a page knows, or after a while.
   * @param {unknown} known
   */
  async sleep(known) {
    if (known === this.#revision) {
      let sleeper = () => {}
      await within(WAKE_INTERVAL_MS, new Promise((resolve) => this.#sleepers.add((sleeper = () => resolve(true)))))
      this.#sleepers.delete(sleeper)
    }
    return this.#revision
  }

  /** @param {Command} command */
  async askAll(command) {
    await Promise.all(this.#current().map((page) => this.#ask(page, command, page.silent ? 0 : ANSWER_TIMEOUT_MS)))
  }

  /**
   * Asks the page that was focused last, or the next if that one is silent, and says whether it was done.
   * @param {Command} command
   */
  async askOne(command) {
    for (const page of this.#current().sort((a, b) => b.focusedAt - a.focusedAt)) {
      if (page.silent && !page.listens) continue
      const done = await this.#ask(page, command, page.listens ? BUSY_TIMEOUT_MS : ANSWER_TIMEOUT_MS)
      if (done !== undefined) return done
      // It may have hung and been closed, so it gets the long wait only once.
      page.listens = false
    }
    return undefined
  }

  /** @param {Command} command */
  leaveForNextPage(command) {
    this.#forNextPage = { command, until: Date.now() + NEXT_PAGE_TIMEOUT_MS }
  }

  /**
   * @param {Page} page
   * @param {Command} command
   */
  #queue(page, command) {
    const number = ++this.#commandCount
    page.commands = [...page.commands.slice(1 - MAX_COMMANDS), { ...command, number }]
    return number
  }

  /**
   * @param {Page} page
   * @param {Command} command
   * @param {number} timeout with 0, the command is only left for the page
   */
  async #ask(page, command, timeout) {
    const number = this.#queue(page, command)
    this.wake()
    if (timeout === 0) return undefined
    /** @type {boolean | undefined} */
    const done = await within(timeout, new Promise((resolve) => this.#awaited.set(number, resolve)))
    this.#awaited.delete(number)
    if (done === undefined) {
      page.silent = true
      // A frozen page that resumes much later must not jump to another conversation.
      if (command.kind === 'open') page.commands = page.commands.filter((other) => other.number !== number)
    }
    return done
  }
}
