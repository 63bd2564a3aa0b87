import { randomUUID } from 'node:crypto'
import { eventsOf } from './commands.js'
import { Queue } from './control.js'
import { runCommand } from './launch.js'

/** @import { Host } from './host.js' */
/** @import { TurnCount } from '../types/channel.js' */

const MAX_REMEMBERED = 200

/** How many files each turn changed. Keeper's program counts them, so they are those of its Changes. */
export class ChangedFiles {
  #host
  #counting = new Queue()
  /** @type {Map<string, { stamp: string, isStale?: boolean, counts?: Promise<TurnCount[]> }>} */
  #known = new Map()

  /** @param {Host} host */
  constructor(host) {
    this.#host = host
    host.on('session/event', ({ id }, { type }) => {
      const known = this.#known.get(id)
      if (known && type === 'tool/result') known.isStale = true
      if (known?.isStale && type === 'turn/end' && this.#known.delete(id)) host.pages.wake()
    })
  }

  /**
   * Changes whenever a turn that used a tool has ended.
   * @param {string} id
   */
  stamp(id) {
    return this.#about(id).stamp
  }

  /**
   * @param {string} executable
   * @param {string} id
   */
  count(executable, id) {
    const known = this.#about(id)
    known.counts ??= this.#counting.run(() => this.#ask(executable, id))
    // The next page to show it tries again.
    known.counts.catch(() => (known.counts = undefined))
    return known.counts
  }

  /** @param {string} id */
  #about(id) {
    // A turn that runs now may have used its tools already.
    const known = this.#known.get(id) ?? {
      stamp: randomUUID(),
      isStale: this.#host.get('agents')?.get(id)?.status === 'running',
    }
    this.#known.delete(id)
    this.#known.set(id, known)
    const [oldest] = this.#known.keys()
    if (oldest && this.#known.size > MAX_REMEMBERED) this.#known.delete(oldest)
    return known
  }

  /**
   * @param {string} executable
   * @param {string} id
   * @returns {Promise<TurnCount[]>}
   */
  async #ask(executable, id) {
    const sessions = this.#host.get('sessions')
    const session = sessions?.get(id)
    if (session && !eventsOf(session).some(({ type }) => type === 'tool/call')) return []
    // Keeper reads the log, which DSH writes a little later.
    if (session) await sessions?.flush(session)
    const output = await runCommand(executable, this.#host.home, ['changes', '--json', '--by-turn', '--', id])
    return JSON.parse(output ?? '').turns
  }
}
