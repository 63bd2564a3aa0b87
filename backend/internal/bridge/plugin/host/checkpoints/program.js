import { execFile } from 'node:child_process'
import { dirname } from 'node:path'
import { within } from '../control.js'
import { withoutWindow } from '../launch.js'
import { PageStateFile } from '../page-state.js'

/** @import { Taken } from '../../types/checkpoints.js' */

/** A program that does not answer as Keeper does is left alone for this long. */
const RETRY_MS = 60_000
/** A first checkpoint may take minutes. After this the program is taken to hang. */
const HANG_MS = 20 * 60_000

/** @type {Taken} */
const LATE = { missing: { code: 'checkpoint-late', values: {} } }
/** @type {Taken} */
const NO_PROGRAM = { missing: { code: 'checkpoint-no-program', values: {} } }

/**
 * The checkpoints of one workspace. `next` has not begun yet.
 * @typedef {{ last: Promise<Taken>, next?: Promise<Taken>, isSlow?: boolean }} Line
 */

/** Has Keeper's program take checkpoints, one at a time for each workspace. */
export class Program {
  #home
  #page
  #failed = { executable: '', at: 0 }
  /** @type {Map<string, Line>} */
  #lines = new Map()

  /** @param {string} home */
  constructor(home) {
    this.#home = home
    this.#page = new PageStateFile(home)
  }

  /**
   * Gives a checkpoint that began after this call. Those who ask while another is being taken share the next.
   * @param {string} cwd
   */
  ask(cwd) {
    /** @type {Line} */
    const line = this.#lines.get(cwd) ?? { last: Promise.resolve({}) }
    this.#lines.set(cwd, line)
    line.next ??= line.last.then(() => {
      line.next = undefined
      line.isSlow = false
      return this.#run(['--for-bridge', '--', cwd])
    })
    line.last = line.next
    return line.next
  }

  /**
   * Is ask with a limit. Once one tool has waited in vain, no other waits for the same slow checkpoint.
   * @param {string} cwd
   * @param {number} milliseconds
   * @returns {Promise<Taken>}
   */
  async take(cwd, milliseconds) {
    if (milliseconds <= 0 || this.#lines.get(cwd)?.isSlow) return LATE
    const asked = this.ask(cwd)
    const taken = await within(milliseconds, asked)
    const line = this.#lines.get(cwd)
    if (!taken && line) {
      line.isSlow = true
      void asked.then(() => (line.isSlow = false))
    }
    return taken ?? LATE
  }

  /**
   * Has old checkpoints removed, if that is due.
   * @param {string} cwd
   */
  tidy(cwd) {
    return this.#run(['--tidy', '--', cwd])
  }

  /**
   * Never rejects.
   * @param {string[]} parameters
   * @returns {Promise<Taken>}
   */
  #run(parameters) {
    this.#page.reload()
    const { executable } = this.#page.state
    const hasFailed = this.#failed.executable === executable && Date.now() - this.#failed.at < RETRY_MS
    if (!executable || hasFailed) return Promise.resolve(NO_PROGRAM)
    const ran = new Promise((resolve, reject) => {
      // Without windowsHide, Windows opens a console for each checkpoint.
      const options = { cwd: dirname(executable), windowsHide: true, timeout: HANG_MS }
      const all = ['--home', this.#home, 'checkpoint', ...parameters]
      execFile(withoutWindow(executable), all, options, (error, output) =>
        error && typeof error.code !== 'number' ? reject(error) : resolve(output),
      )
    })
    return ran.then(
      (output) => {
        const taken = parameters[0] === '--tidy' ? {} : takenFrom(output)
        if (!taken) this.#failed = { executable, at: Date.now() }
        return taken ?? NO_PROGRAM
      },
      // An upgrade ends the program and replaces its file, and the next try may well work.
      () => NO_PROGRAM,
    )
  }
}

/**
 * @param {string} output
 * @returns {Taken | undefined}
 */
function takenFrom(output) {
  try {
    const { checkpoint, store, missing } = JSON.parse(output)
    return checkpoint || missing ? { checkpoint, store, missing } : undefined
  } catch {
    return undefined
  }
}
