import { Failure } from './failure.js'
import { inheritedCount } from './meaning.js'

/** @import { Host } from './host.js' */
/** @import { Session } from '../types/host.js' */

/**
 * Gives the id of the conversation whose subagent this is. A fork has a parent too, but is its own conversation.
 * @param {Session | undefined} session
 */
export function parentOf(session) {
  return session?.header.origin === 'subagent' ? session.header.parentSession : undefined
}

/**
 * Gives the ids with those of their resident subagents, each subagent before its parent.
 * @param {Host} host
 * @param {string[]} ids
 */
export function withSubagents(host, ids) {
  const sessions = host.get('sessions')?.list() ?? []
  const family = new Set(ids)
  for (const id of family) {
    for (const session of sessions) if (parentOf(session) === id) family.add(session.id)
  }
  return [...family].reverse()
}

/**
 * Lists a conversation's work synchronously, so that nothing can start between the check and a release.
 * @param {Host} host
 * @param {string} id
 */
function visibleWork(host, id) {
  const work = ownWork(host, id)
  const subagents = withSubagents(host, [id]).filter((other) => other !== id)
  return subagents.some((subagent) => ownWork(host, subagent).length > 0) ? [...work, 'subagent'] : work
}

/**
 * @param {Host} host
 * @param {string} id
 */
function ownWork(host, id) {
  const agent = host.get('agents')?.get(id)
  if (!agent) return []
  const work = []
  // A compaction runs while the status is idle.
  if (agent.status !== 'idle' || agent.phase?.kind === 'maintenance') work.push('turn')
  // Where there is a controller, DSH reports jobs and schedules itself.
  if (host.get('sessionController')) return work
  const jobs = host.get('jobs')?.list(agent) ?? []
  if (jobs.some((job) => job.ownerSession === id && ['running', 'stopping'].includes(job.status))) work.push('job')
  if (hasSchedule(agent.session)) work.push('schedule')
  return work
}

/** @type {WeakMap<Session, { read: number, repeats: Map<string, boolean> }>} */
const schedules = new WeakMap()

/**
 * The first generation keeps schedules in the log, of which only the new events are read.
 * @param {Session} session
 */
function hasSchedule(session) {
  const events = session.events ?? []
  const { read, repeats } = schedules.get(session) ?? {
    read: inheritedCount(session.header, events),
    repeats: new Map(),
  }
  for (const { type, data } of events.slice(read)) {
    if (type !== 'schedule/change') continue
    if (data.schedule) repeats.set(data.schedule.id, data.schedule.kind === 'every')
    else if (data.operation === 'delete' || !repeats.get(data.id)) repeats.delete(data.id)
  }
  schedules.set(session, { read: events.length, repeats })
  return repeats.size > 0
}

/**
 * @param {Host} host
 * @param {string} id
 */
async function workOf(host, id) {
  const reported = await host.ctx.waterfall('workspace/session-activity', { sessionId: id }, async () => [])
  return [...new Set([...visibleWork(host, id), ...reported.map((activity) => activity.kind)])]
}

/**
 * @param {string} id
 * @param {string[]} work
 */
function refuse(id, work) {
  if (work.length > 0) throw new Failure('busy', 'bridge-busy', { id }, work)
}

/**
 * @param {Host} host
 * @param {string[]} ids
 */
export async function requireIdle(host, ids) {
  for (const id of ids) refuse(id, await workOf(host, id))
}

/**
 * Is requireIdle for a change that leaves the conversation in memory, where its schedules go on.
 * @param {Host} host
 * @param {string} id
 */
export async function requireNoWork(host, id) {
  const work = await workOf(host, id)
  refuse(
    id,
    work.filter((kind) => kind !== 'schedule'),
  )
}

/**
 * @param {Host} host
 * @param {string[]} ids
 */
export function requireStillIdle(host, ids) {
  for (const id of ids) refuse(id, visibleWork(host, id))
}

/**
 * Gives each resident conversation's id with what it is busy with.
 * @param {Host} host
 */
export async function residents(host) {
  const sessions = host.get('sessions')?.list() ?? []
  // One whose check fails counts as busy, so that the handshake still succeeds.
  const described = sessions.map(async ({ id }) => [id, await workOf(host, id).catch(() => ['unknown'])])
  return Object.fromEntries(await Promise.all(described))
}
