import { eventsOf } from '../commands.js'
import { has } from '../control.js'
import { idOf, textOf } from '../input.js'
import { reject, rejectable, stop } from '../interrupt.js'
import { Waits } from '../waits.js'

/** @import { Host } from '../host.js' */
/** @import { Feature, Services, UserRequest } from '../../types/host.js' */

/**
 * Reports approvals, questions and plan reviews. It can reject an approval or stop the turn, and gives no other answer.
 * @type {Feature}
 */
export function waiting(host) {
  const waits = new Waits(host)
  host.on('session/event', (session, event) => waits.note(session.id, event))
  host.on('session/disposed', (session) => waits.endAll(session.id))
  for (const session of host.get('sessions')?.list() ?? []) {
    if (host.get('agents')?.get(session.id)?.status !== 'running') continue
    host.attempt(() => waits.adopt(session.id, eventsOf(session)))
  }

  watch(host, 'approval/request', rejectable, (session, request, refuse) =>
    waits.beginApproval(session, request, refuse),
  )
  watch(
    host,
    'user-questions/request',
    (_request, next) => ({ answer: next() }),
    (session, { questions = [] }) => waits.beginQuestion(session, questions),
  )
  host.using(['apiProxy'], (ctx, gone) => followQuestions(host, waits, ctx.get('apiProxy'), gone))
  return [
    {
      capability: 'stop',
      when: () => has(host.get('sessions'), 'list', 'get', 'flush') && has(host.get('agents'), 'get'),
      operations: {
        waits: () => [...host.feed.waits],
        reject: ({ wait }) => reject(waits, idOf(wait)),
        stop: ({ id, wait }) => stop(host, waits, idOf(id), textOf(wait)),
      },
    },
  ]
}

/**
 * Has a wait last as long as a waterfall does.
 * @param {Host} host
 * @param {string} waterfall
 * @param {typeof rejectable} passOn
 * @param {(session: string, request: UserRequest, reject?: () => void) => () => unknown} begin
 */
function watch(host, waterfall, passOn, begin) {
  /**
   * @param {UserRequest} request
   * @param {() => unknown} next
   */
  const observer = (request, next) => {
    const passed = passOn(request, next)
    host.attempt(async () => {
      if (!request.agent) return
      const end = begin(request.agent.id, request, passed.reject)
      await Promise.allSettled([passed.answer])
      end()
    })
    return passed.answer
  }
  // An answerer ends the chain, so only a listener ahead of it runs.
  host.ctx.on(waterfall, observer, { prepend: true })
}

/**
 * The first generation has no event for a question, only the stream that feeds its pages.
 * @param {Host} host
 * @param {Waits} waits
 * @param {Services['apiProxy'] | undefined} api
 * @param {AbortSignal} gone
 */
async function followQuestions(host, waits, api, gone) {
  /** @type {Map<string | undefined, () => unknown>} */
  const ends = new Map()
  for await (const { rpcId, payload } of api?.events?.mux({ rpcId: host.packageName, payload: {} }, gone) ?? []) {
    host.attempt(() => {
      if (payload.type === 'question/requested') {
        ends.set(rpcId, waits.beginQuestion(payload.sessionId, payload.questions ?? []))
      } else if (payload.type === 'question/resolved') {
        ends.get(payload.questionRpcId)?.()
        ends.delete(payload.questionRpcId)
      }
    })
  }
}
