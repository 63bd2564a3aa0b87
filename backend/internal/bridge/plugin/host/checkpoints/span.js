import { randomUUID } from 'node:crypto'
import { appendFile, mkdir, utimes } from 'node:fs/promises'
import { dirname } from 'node:path'
import { Queue, within } from '../control.js'

/** @import { Place, SpanLine } from '../../types/checkpoints.js' */
/** @import { Program } from './program.js' */

const FORMAT_VERSION = 1
/** An open span touches its file, so that after a crash Keeper knows how long it can have lasted. */
const HEARTBEAT_MS = 4000

/** How long a tool may still be kept waiting. */
export class TimeBudget {
  // A timer fires a little late, and the promise is 5 s.
  static limit = 4700
  left = TimeBudget.limit

  /**
   * @template T
   * @param {(milliseconds: number) => Promise<T>} work
   */
  async spend(work) {
    const began = performance.now()
    try {
      return await work(this.left)
    } finally {
      this.left -= performance.now() - began
    }
  }
}

/** A stretch of time between two checkpoints. Its line is written again whenever there is more to say. */
export class Span {
  #program
  #file
  #writes = new Queue()
  #heartbeat

  /**
   * @param {Program} program
   * @param {Place} place
   * @param {Partial<SpanLine>} about
   */
  constructor(program, { file, cwd, turn }, about) {
    this.#program = program
    this.#file = file
    /** @type {SpanLine} */
    this.line = { version: FORMAT_VERSION, id: randomUUID().slice(0, 13), turn, cwd, from: Date.now(), ...about }
    const touch = () => void utimes(file, new Date(), new Date()).catch(() => {})
    this.#heartbeat = setInterval(touch, HEARTBEAT_MS).unref()
  }

  /** @param {TimeBudget} budget */
  async open(budget) {
    // Cleaning spares the newest checkpoints only while a span is open.
    await this.#write(budget)
    if (this.line.before) return
    const { checkpoint, store, missing } = await this.#take(budget)
    Object.assign(this.line, { before: checkpoint, store, missing })
    void this.#write(new TimeBudget())
  }

  /** @param {TimeBudget} budget */
  async close(budget) {
    if (this.line.before) {
      const { checkpoint, store, missing } = await this.#take(budget)
      Object.assign(this.line, { after: store === this.line.store ? checkpoint : undefined, missing })
    }
    clearInterval(this.#heartbeat)
    this.line.until = Date.now()
    await this.#write(budget)
  }

  /** @param {TimeBudget} budget */
  #take(budget) {
    return budget.spend((left) => this.#program.take(this.line.cwd, left))
  }

  /**
   * A line that cannot be written leaves a span that Keeper reports as missing.
   * @param {TimeBudget} budget
   */
  #write(budget) {
    const text = `${JSON.stringify(this.line)}\n`
    const written = this.#writes.run(async () => {
      await mkdir(dirname(this.#file), { recursive: true, mode: 0o700 })
      await appendFile(this.#file, text, { mode: 0o600 })
    })
    return budget.spend((left) => within(Math.max(left, 0), written).catch(() => {}))
  }
}
