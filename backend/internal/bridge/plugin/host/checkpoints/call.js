import { Queue, within } from '../control.js'
import { TimeBudget, Span } from './span.js'
import { FILE_TOOLS, RUNS_AGENTS } from './tools.js'

/** @import { Place } from '../../types/checkpoints.js' */
/** @import { ToolRun } from '../../types/snapshots.js' */
/** @import { Program } from './program.js' */

/** One call by the model, with all that runs inside it. It has a span for each stretch in which it does not wait for the user. */
export class Call {
  #program
  #place
  #previous
  #steps = new Queue()
  #budget = new TimeBudget()
  #isOver = false
  /** @type {Span | undefined} */
  #span
  /** @type {string[]} The calls that wait, once for each thing that they wait for. */
  #waiting = []
  /** @type {Set<string>} The calls inside it that can change files. */
  #working = new Set()

  /**
   * @param {Program} program
   * @param {Place} place
   * @param {ToolRun} run
   * @param {Promise<Span | undefined>} [previous] the end of the call before, if that is still under way
   */
  constructor(program, place, { callId, name }, previous) {
    this.#previous = previous
    this.#program = program
    this.#place = place
    this.id = callId
    this.tool = name
    /** @type {string[] | undefined} The paths that a file tool is about to change. */
    this.only = FILE_TOOLS.has(name) ? [] : undefined
  }

  /** Opens or closes a span, so that one is open just while something may be changing files. It gives the one that it closed. */
  follow() {
    return this.#steps.run(async () => {
      const waits = this.#waiting.length > 0
      const isActive = !this.#isOver && (!waits || [...this.#working].some((id) => !this.#waiting.includes(id)))
      const background = waits || RUNS_AGENTS.has(this.tool) || undefined
      const last = this.#span
      if (last && isActive && last.line.background === background) return undefined
      this.#span = undefined
      await last?.close(this.#budget)
      if (isActive) {
        const { after: before, store } = (last ?? (await this.#awaitPrevious()))?.line ?? {}
        const about = { call: this.id, tool: this.tool, only: this.only, background, before, store }
        this.#span = new Span(this.#program, this.#place, about)
        await this.#span.open(this.#budget)
      }
      return last
    })
  }

  #awaitPrevious() {
    const previous = this.#previous
    this.#previous = undefined
    return this.#budget.spend((left) => within(left, previous))
  }

  /** @param {boolean} isAwaited */
  end(isAwaited) {
    this.#isOver = true
    if (!isAwaited) this.#budget = new TimeBudget()
    return this.follow()
  }

  /**
   * Leaves the time of a wait to the user. The question is put at once.
   * @template T
   * @param {string} id the call that waits
   * @param {() => T} wait
   */
  async pausedFor(id, wait) {
    // A tool inside a program has its own time.
    if (id !== this.id) this.#budget = new TimeBudget()
    this.#waiting.push(id)
    void this.follow().catch(() => {})
    try {
      return await wait()
    } finally {
      this.#waiting.splice(this.#waiting.indexOf(id), 1)
      await this.follow().catch(() => {})
    }
  }

  /**
   * Runs a tool inside this one, whose span covers it.
   * @template T
   * @param {string} id
   * @param {() => T} work
   */
  async around(id, work) {
    this.#working.add(id)
    await this.follow().catch(() => {})
    try {
      return await work()
    } finally {
      this.#working.delete(id)
      await this.follow().catch(() => {})
    }
  }
}
