import { parentOf } from './busy.js'
import { answeredCall } from './meaning.js'

/** @import { Host } from './host.js' */
/** @import { KeeperEvent, LogEvent, Wait } from '../types/host.js' */

/** An approval that a policy answers is over well within this time, and so is never reported. */
const GRACE_MS = 30

const KIND_OF_TOOL = new Map([
  ['ask_user_question', 'question'],
  ['exit_plan_mode', 'plan-review'],
])

/**
 * @typedef {object} Turn
 * @property {Map<string, { tool: string, at: number, asked?: boolean }>} calls the tool calls that have no result yet
 * @property {Map<string, { call: string, tool: string, at: number }>} approvals those asked and not decided, by id
 * @property {Map<string, { event: KeeperEvent, timer: NodeJS.Timeout }>} waits by call
 */

/** What each conversation waits for, under the call ids that its log has. */
export class Waits {
  #host
  /** @type {Map<string, Turn>} */
  #turns = new Map()

  /** @param {Host} host */
  constructor(host) {
    this.#host = host
  }

  /** @param {string} session */
  #turn(session) {
    const turn = this.#turns.get(session) ?? { calls: new Map(), approvals: new Map(), waits: new Map() }
    this.#turns.set(session, turn)
    return turn
  }

  /**
   * Begins a wait, unless that call already has one, and gives the function that ends it.
   * @param {string} session
   * @param {Wait} wait
   */
  begin(session, wait) {
    const host = this.#host
    const { waits } = this.#turn(session)
    if (!waits.has(wait.call)) {
      const event = { at: Date.now(), ...wait, session, parent: parentOf(host.get('sessions')?.get(session)) }
      const report = () => {
        host.feed.waits.add(event)
        host.feed.publish({ ...event, viewed: host.pages.isViewed(session) })
      }
      waits.set(wait.call, { event, timer: setTimeout(() => host.attempt(report), GRACE_MS).unref() })
    }
    const begun = waits.get(wait.call)
    return () => waits.get(wait.call) === begun && this.#end(session, wait.call)
  }

  /**
   * A question does not name its call. That is the first open one of its tool, or else the one that it is nested in.
   * @param {string} session
   * @param {{ intent?: { kind: string } }[]} questions
   */
  beginQuestion(session, questions) {
    const kind = questions.some(({ intent }) => intent?.kind === 'plan-review') ? 'plan-review' : 'question'
    const open = [...this.#turn(session).calls]
    const [call = '', found] =
      open.find(([, { tool, asked }]) => KIND_OF_TOOL.get(tool) === kind && !asked) ?? open.at(-1) ?? []
    if (found) found.asked = true
    return this.begin(session, { kind, call, tool: found?.tool ?? '' })
  }

  /**
   * @param {string} session
   * @param {string} call
   */
  #end(session, call) {
    const waits = this.#turns.get(session)?.waits
    const wait = waits?.get(call)
    if (!wait) return
    waits?.delete(call)
    clearTimeout(wait.timer)
    const { feed } = this.#host
    if (feed.waits.delete(wait.event)) feed.publish({ kind: 'resolved', session, call, parent: wait.event.parent })
  }

  /** @param {string} session */
  endAll(session) {
    for (const call of [...(this.#turns.get(session)?.waits.keys() ?? [])]) this.#end(session, call)
    this.#turns.delete(session)
  }

  /**
   * Follows a conversation's log.
   * @param {string} session
   * @param {LogEvent} event
   */
  note(session, event) {
    const { type, time: at, data } = event
    if (type === 'tool/call') {
      this.#turn(session).calls.set(data.callId, { tool: data.name, at })
    } else if (type === 'tool/result') {
      const call = answeredCall(event)
      this.#turns.get(session)?.calls.delete(call)
      this.#end(session, call)
    } else if (type === 'approval/asked') {
      this.#turn(session).approvals.set(data.id, { call: data.callId ?? '', tool: data.toolName, at })
    } else if (type === 'approval/decided') {
      const { approvals } = this.#turn(session)
      const asked = approvals.get(data.id)
      approvals.delete(data.id)
      if (asked) this.#end(session, asked.call)
    } else if (type === 'turn/end') {
      this.endAll(session)
    }
  }

  /**
   * Takes over the waits of a turn that began before the plugin was loaded.
   * @param {string} session
   * @param {readonly LogEvent[]} events
   */
  adopt(session, events) {
    for (const event of events.slice(events.findLastIndex(({ type }) => type === 'turn/end') + 1)) {
      this.note(session, event)
    }
    const { calls, approvals } = this.#turn(session)
    for (const approval of approvals.values()) this.begin(session, { kind: 'approval', ...approval })
    for (const [call, { tool, at }] of calls) {
      const kind = KIND_OF_TOOL.get(tool)
      if (kind) this.begin(session, { kind, call, tool, at })
    }
  }
}
