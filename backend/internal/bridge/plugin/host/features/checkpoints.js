import { Conversation } from '../checkpoints/conversation.js'
import { Program } from '../checkpoints/program.js'
import { canChangeFiles, WAITS } from '../checkpoints/tools.js'
import { INTENTS } from './snapshots.js'

/** @import { Feature, Session, UserRequest } from '../../types/host.js' */
/** @import { FileTarget, ToolRun } from '../../types/snapshots.js' */

/**
 * Has Keeper's program record the workspace around each tool that can change files. It needs no running Keeper.
 * @type {Feature}
 */
export function checkpoints(host) {
  const program = new Program(host.home)
  /** @type {Map<string, Conversation>} */
  const conversations = new Map()

  /** @param {Session} session */
  function conversationOf(session) {
    const conversation = conversations.get(session.id) ?? new Conversation(host, program, session)
    conversations.set(session.id, conversation)
    return conversation
  }

  /**
   * @param {ToolRun} run
   * @param {() => unknown} next
   */
  function aroundTool(run, next) {
    const conversation = host.attempt(() => run.agent && conversationOf(run.agent.session))
    const outer = run.rootCallId === run.callId ? undefined : conversation?.calls.get(run.rootCallId ?? '')
    if (outer && WAITS.has(run.name)) return outer.pausedFor(run.callId, next)
    if (!conversation || !canChangeFiles(run)) return next()
    return outer ? outer.around(run.callId, next) : conversation.around(run, next)
  }

  /**
   * A request from inside a program names the inner call, or none.
   * @param {UserRequest} request
   * @param {() => unknown} next
   */
  function aroundWait({ agent, callId = '' }, next) {
    const calls = conversations.get(agent?.id ?? '')?.calls
    const call = calls?.get(callId) ?? [...(calls?.values() ?? [])].find(({ tool }) => tool === 'run_code')
    return call ? call.pausedFor(callId, next) : next()
  }

  /**
   * @param {FileTarget} target
   * @param {ToolRun} run
   * @param {() => unknown} next
   */
  function noteTarget(target, run, next) {
    host.attempt(() => {
      const call = conversations.get(run.agent?.id ?? '')?.calls.get(run.callId)
      call?.only?.push(host.get('fs')?.processPath(target) ?? target.displayPath)
    })
    return next()
  }

  host.on('session/event', (session, event) =>
    (event.type === 'turn/start' ? conversationOf(session) : conversations.get(session.id))?.observe(event),
  )
  host.on('session/disposed', ({ id }) => {
    const conversation = conversations.get(id)
    conversations.delete(id)
    return conversation?.followJobs({ cut: true })
  })
  host.using(['jobs'], (ctx, gone) => {
    const jobs = ctx.get('jobs')
    /** @param {string | undefined} id */
    const changed = (id) => void host.attempt(() => conversations.get(id ?? '')?.followJobs())
    const stop =
      jobs?.events?.subscribe({ owners: 'all' }, ({ type, job }) => type !== 'progress' && changed(job?.owner)) ??
      jobs?.onJobsChanged?.((owner) => changed(owner?.id))
    if (stop) host.whenAborted(gone, stop)
  })
  // DSH's own listeners end these chains, so ours must come before them.
  for (const intent of INTENTS) host.ctx.on(intent, noteTarget, { prepend: true })
  for (const wait of ['approval/request', 'user-questions/request']) host.ctx.on(wait, aroundWait, { prepend: true })
  // DSH may exit, or be asked to rewind, as soon as a turn has ended.
  host.ctx.on('agent/turn-stopping', (/** @type {UserRequest} */ { agent }) =>
    conversations.get(agent?.id ?? '')?.awaitLastSpan(),
  )
  host.ctx.on('tools/execute', aroundTool, { prepend: true })
  return []
}
