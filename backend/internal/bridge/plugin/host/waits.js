import { randomUUID } from 'node:crypto'
import { argumentsText, askedBy, clipped } from './asked.js'
import { parentOf } from './busy.js'
import { answeredCall } from './meaning.js'

/** @import { Host } from './host.js' */
/** @import { KeeperEvent, LogEvent, Question, UserRequest, Wait } from '../types/host.js' */

/** An approval that a policy answers is over well within this time, and so is never reported. */
const GRACE_MS = 30
const MAX_OUTCOMES = 256
export const UNDECIDED = 'undecided'

const NESTED_CALLS = ['tool/code-dispatch-start', 'tool/ptc-dispatch-start']

const KIND_OF_TOOL = new Map([
  ['ask_user_question', 'question'],
  ['exit_plan_mode', 'plan-review'],
])

/**
 * @typedef {object} Turn
 * @property {Map<string, { tool: string, at: number, asked?: boolean }>} calls the tool calls that have no result yet
 * @property {Map<string, unknown>} inputs the arguments of this step's calls, nested ones too
 * @property {Map<string, Wait>} approvals those asked and not decided, by id
 * @property {Map<string, { event: KeeperEvent, timer: NodeJS.Timeout, reject?: () => void }>} waits by call
 */

/**
 * Is the same for a plugin that is loaded anew. Some models number their calls afresh in each turn.
 * @param {string} call
 * @param {number} at
 */
const questionId = (call, at) => `${at}-${call}`

/** What each conversation waits for, under the call ids that its log has. */
export class Waits {
  #host
  /** @type {Map<string, Turn>} */
  #turns = new Map()
  /** @type {Map<string, unknown>} how the latest approvals were decided, by id */
  #outcomes = new Map()

  /** @param {Host} host */
  constructor(host) {
    this.#host = host
  }

  /**
   * Gives what is known of the present turn. Each turn has another object.
   * @param {string} session
   */
  turnOf(session) {
    const turn = this.#turns.get(session) ?? {
      calls: new Map(),
      inputs: new Map(),
      approvals: new Map(),
      waits: new Map(),
    }
    this.#turns.set(session, turn)
    return turn
  }

  /** @param {string} wait */
  find(wait) {
    return [...this.#turns.values()]
      .flatMap(({ waits }) => [...waits.values()])
      .find(({ event }) => event.wait === wait)
  }

  /** @param {string} wait */
  outcomeOf(wait) {
    const isAsked = [...this.#turns.values()].some(({ approvals }) => approvals.has(wait))
    return isAsked ? UNDECIDED : String(this.#outcomes.get(wait) ?? '')
  }

  /**
   * Begins a wait, unless that call already has one, and gives the function that ends it.
   * @param {string} session
   * @param {Wait} wait
   * @param {() => void} [reject]
   */
  begin(session, wait, reject) {
    const host = this.#host
    const { waits, inputs } = this.turnOf(session)
    if (!waits.has(wait.call)) {
      const parent = parentOf(host.get('sessions')?.get(session))
      const event = { at: Date.now(), ...wait, session, parent, rejectable: !!reject }
      const report = () => {
        event.arguments ??= argumentsText(inputs.get(wait.call))
        host.feed.waits.add(event)
        host.feed.publish({ ...event, viewed: host.pages.isViewed(session) })
      }
      waits.set(wait.call, { event, reject, timer: setTimeout(() => host.attempt(report), GRACE_MS).unref() })
    }
    const begun = waits.get(wait.call)
    return () => waits.get(wait.call) === begun && this.#end(session, wait.call)
  }

  /**
   * A request does not carry its id. That is in the log's last undecided approval of the same call.
   * @param {string} session
   * @param {UserRequest} request
   * @param {() => void} [reject]
   */
  beginApproval(session, { callId, toolName = '' }, reject) {
    const asked = [...this.turnOf(session).approvals.values()].findLast(
      ({ call, wait }) => call === (callId ?? wait) && !this.find(wait),
    )
    if (asked) return this.begin(session, asked, reject)
    return this.begin(session, { kind: 'approval', call: callId ?? '', tool: toolName, wait: randomUUID() })
  }

  /**
   * A question does not name its call. That is the first open one of its tool, or else the one that it is nested in.
   * @param {string} session
   * @param {Question[]} questions
   */
  beginQuestion(session, questions) {
    const asking = askedBy(questions)
    const open = [...this.turnOf(session).calls]
    const [call = '', found] =
      open.find(([, { tool, asked }]) => KIND_OF_TOOL.get(tool) === asking.kind && !asked) ?? open.at(-1) ?? []
    if (found) found.asked = true
    const wait = found ? questionId(call, found.at) : randomUUID()
    return this.begin(session, { ...asking, call, tool: found?.tool ?? '', wait })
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
      this.turnOf(session).calls.set(data.callId, { tool: data.name, at })
      this.turnOf(session).inputs.set(data.callId, data.arguments)
    } else if (NESTED_CALLS.includes(type)) {
      this.turnOf(session).inputs.set(data.subCallId ?? '', data.arguments)
    } else if (type === 'step/end') {
      this.#turns.get(session)?.inputs.clear()
    } else if (type === 'tool/result') {
      const call = answeredCall(event)
      this.#turns.get(session)?.calls.delete(call)
      this.#end(session, call)
    } else if (type === 'approval/asked') {
      const { id: wait, callId: call = wait, toolName: tool } = data
      const reason = clipped(String(data.reason ?? ''))
      this.turnOf(session).approvals.set(wait, { kind: 'approval', call, tool, at, wait, reason })
    } else if (type === 'approval/decided') {
      const { approvals } = this.turnOf(session)
      const asked = approvals.get(data.id)
      approvals.delete(data.id)
      this.#outcomes.set(data.id, data.outcome)
      if (this.#outcomes.size > MAX_OUTCOMES) this.#outcomes.delete(this.#outcomes.keys().next().value ?? '')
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
    const { calls, approvals } = this.turnOf(session)
    for (const approval of approvals.values()) this.begin(session, approval)
    for (const [call, { tool, at }] of calls) {
      const kind = KIND_OF_TOOL.get(tool)
      if (kind) this.begin(session, { kind, call, tool, at, wait: questionId(call, at) })
    }
  }
}
