import { randomUUID } from 'node:crypto'
import { isAbsolute, join, relative } from 'node:path'
import { eventsOf } from '../commands.js'
import { Queue } from '../control.js'
import { Call } from './call.js'
import { TimeBudget, Span } from './span.js'

/** @import { Host } from '../host.js' */
/** @import { Place, SpanLine } from '../../types/checkpoints.js' */
/** @import { LogEvent, Session } from '../../types/host.js' */
/** @import { ToolRun } from '../../types/snapshots.js' */
/** @import { Program } from './program.js' */

const ROOT_CHANGE = 'workspace-root/change'
/** Calls of one answer follow each other sooner than this. After longer, the user may have saved a file. */
const AT_ONCE_MS = 100

/** The calls and background jobs of one conversation. */
export class Conversation {
  #host
  #program
  #session
  /** @type {Place} */
  #place = { file: '', cwd: '' }
  #jobSteps = new Queue()
  /** @type {Span | undefined} */
  #jobs
  /** @type {{ cwd: string, at: number, span: Promise<Span | undefined> } | undefined} The last call, until its span is closed. */
  #ending
  /** @type {Map<string, Call>} */
  calls = new Map()

  /**
   * @param {Host} host
   * @param {Program} program
   * @param {Session} session
   */
  constructor(host, program, session) {
    this.#host = host
    this.#program = program
    this.#session = session
    const events = host.attempt(() => eventsOf(session)) ?? []
    this.#enter(events.findLast(({ type }) => type === ROOT_CHANGE))
    this.#beginTurn(events.findLast(({ type }) => type === 'turn/start')?.data.turn)
  }

  /** @param {LogEvent} event */
  observe(event) {
    if (event.type === ROOT_CHANGE) this.#enter(event)
    if (event.type === 'turn/start') {
      this.#beginTurn(event.data.turn)
      // The first checkpoint is the slow one, and is taken while the model thinks.
      if (this.#place.cwd) void this.#program.ask(this.#place.cwd)
    }
    if (event.type === 'turn/end' && this.#place.cwd) void this.#program.tidy(this.#place.cwd)
    // A rewind goes back to one of these, so no span may reach across it.
    return this.#jobs && ['turn/start', 'user/message'].includes(event.type)
      ? this.followJobs({ cut: true })
      : undefined
  }

  /**
   * The second generation can move a conversation into a git worktree.
   * @param {{ data: object } | undefined} event
   */
  #enter(event) {
    const own = this.#session.header?.cwd ?? ''
    const entered = /** @type {{ cwd?: string } | undefined} */ (event?.data)?.cwd || own
    const way = relative(own, entered)
    this.#place = { ...this.#place, cwd: way.startsWith('..') || isAbsolute(way) ? entered : own }
  }

  /** @param {number | undefined} turn */
  #beginTurn(turn) {
    // As DSH names the conversation's own folder.
    const folder = this.#session.id.replace(/^\.\.?$|[^\w.-]/g, (found) =>
      `~${found.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`.repeat(found.length),
    )
    const name = `${turn ?? 0}-${randomUUID().slice(0, 8)}.jsonl`
    const file = join(this.#host.home, 'keeper', 'checkpoints', 'spans', folder, name)
    this.#place = { ...this.#place, file, turn }
  }

  /**
   * Takes a checkpoint before a tool and one after it. The model gets the result while the second is taken.
   * @template T
   * @param {ToolRun} run
   * @param {() => T} work
   */
  async around(run, work) {
    if (!this.#place.cwd) return work()
    const { cwd } = this.#place
    const call = new Call(this.#program, this.#place, run, this.#previous())
    this.calls.set(call.id, call)
    await call.follow().catch(() => {})
    try {
      return await work()
    } finally {
      const endedAt = Date.now()
      // A job that ends during the checkpoint has still been running beside it.
      const hasJobs = this.#host.attempt(() => this.#hasJobs())
      // A turn that is stopped ends with no further hook, and a rewind may follow at once.
      const isAwaited = Boolean(hasJobs || run.signal?.aborted)
      const ending = { cwd, at: endedAt, span: call.end(isAwaited).catch(() => undefined) }
      this.calls.delete(call.id)
      this.#ending = ending
      void ending.span.then(() => this.#ending === ending && (this.#ending = undefined))
      const last = isAwaited ? await ending.span : undefined
      if (hasJobs) {
        const start = { from: endedAt, before: last?.line.after, store: last?.line.store }
        this.#host.attempt(() => this.followJobs({ start }))
      }
    }
  }

  /** Gives the end of the call before, with its span if the next call can begin from its checkpoint. */
  #previous() {
    const ending = this.#ending
    const followsAtOnce =
      ending?.cwd === this.#place.cwd && this.calls.size === 0 && Date.now() - ending.at < AT_ONCE_MS
    return ending?.span.then((span) => (followsAtOnce ? span : undefined))
  }

  /** Waits until the last call's span is closed. */
  async awaitLastSpan() {
    await this.#ending?.span
  }

  /**
   * Keeps a span open for as long as a background job runs.
   * @param {{ cut?: boolean, start?: Partial<SpanLine> }} how
   */
  followJobs({ cut, start } = {}) {
    const now = Date.now()
    return this.#jobSteps.run(async () => {
      const open = async (/** @type {Partial<SpanLine>} */ about) => {
        this.#jobs = new Span(this.#program, this.#place, { background: true, ...about })
        await this.#jobs.open(new TimeBudget())
      }
      if (start && !this.#jobs) await open(start)
      const last = this.#jobs
      const goesOn = last && this.#hasJobs()
      if (!last || (goesOn && !cut)) return
      await last.close(new TimeBudget())
      this.#jobs = undefined
      if (goesOn) await open({ from: now, before: last.line.after, store: last.line.store })
    })
  }

  #hasJobs() {
    const { id } = this.#session
    const jobs = this.#host.get('jobs')
    const agent = this.#host.get('agents')?.get(id)
    if (!jobs || !agent) return false
    // The second generation knows an owner by its id.
    return jobs
      .list(jobs.events ? id : agent)
      .some(
        (job) =>
          (job.ownerSession ?? job.owner) === id &&
          job.kind !== 'subagent' &&
          ['running', 'stopping'].includes(job.status),
      )
  }
}
