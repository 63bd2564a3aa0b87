import { basename, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { Feed } from './feed.js'
import { Pages } from './pages.js'
import { Queue } from './control.js'

/** @import { Context, Events, Services } from '../types/host.js' */

const packageFolder = fileURLToPath(new URL('..', import.meta.url))

/** One load of the plugin. DSH exits on any stray error, so every callback reaches it through this class. */
export class Host {
  feed = new Feed()
  pages = new Pages()
  /** Keeps two changes to the registry from interleaving. */
  edits = new Queue()
  packageName = basename(packageFolder)
  /** Says that DSH has loaded all its plugins, which it may never do. */
  started = false

  /** @param {Context} ctx */
  constructor(ctx) {
    this.ctx = ctx
    this.home = this.get('dshHomePath')?.() ?? resolve(packageFolder, '../../..')
    const unloading = new AbortController()
    this.unloaded = unloading.signal
    ctx.effect(() => () => unloading.abort())
  }

  /**
   * Gives a service, if this DSH has it now.
   * @template {keyof Services} Name
   * @param {Name} name
   */
  get(name) {
    return this.ctx.get(name)
  }

  /**
   * Runs work, and logs what it throws or rejects with.
   * @template T
   * @param {() => T} work
   */
  attempt(work) {
    /** @param {unknown} error */
    const report = (error) => {
      try {
        this.ctx.logger?.warn(`${this.packageName}: ${error}`)
      } catch {
        // The logger itself failed, so the error cannot be reported.
      }
    }
    try {
      const result = work()
      if (result instanceof Promise) result.catch(report)
      return result
    } catch (error) {
      report(error)
      return undefined
    }
  }

  /**
   * Listens to one of DSH's events. DSH never waits for the listener.
   * @template {keyof Events} Name
   * @param {Name} name
   * @param {(...values: Events[Name]) => unknown} listener
   */
  on(name, listener) {
    this.ctx.on(name, (/** @type {Events[Name]} */ ...values) => void this.attempt(() => listener(...values)))
  }

  /**
   * Runs work whenever these services are there, with a context and a signal that last as long as they do.
   * @param {(keyof Services)[]} names
   * @param {(ctx: Context, gone: AbortSignal) => unknown} work
   */
  using(names, work) {
    this.ctx.inject(names, (ctx) => {
      this.attempt(() => {
        const going = new AbortController()
        ctx.effect(() => () => going.abort())
        return work(ctx, going.signal)
      })
    })
  }

  /**
   * @param {AbortSignal} signal
   * @param {() => unknown} work runs once, and at once if the signal is already aborted
   */
  whenAborted(signal, work) {
    if (signal.aborted) this.attempt(work)
    else signal.addEventListener('abort', () => void this.attempt(work), { once: true })
  }

  /**
   * Repeats work until the plugin is unloaded, without keeping DSH from exiting.
   * @param {number} milliseconds
   * @param {() => unknown} work
   */
  every(milliseconds, work) {
    const timer = setInterval(() => this.attempt(work), milliseconds).unref()
    this.whenAborted(this.unloaded, () => clearInterval(timer))
  }
}
