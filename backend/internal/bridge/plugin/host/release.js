import { requireStillIdle, withSubagents } from './busy.js'
import { Failure, pastFirstChange } from './failure.js'

/** @import { Host } from './host.js' */

const EFFECT = Symbol.for('cordis.effect')

/**
 * @param {Host} host
 * @param {string} id
 */
export function isResident(host, id) {
  return host.get('sessions')?.get(id) !== undefined || host.get('agents')?.get(id) !== undefined
}

/**
 * Takes idle conversations and their subagents out of DSH's memory, and gives the ids of those that were in it.
 * DSH has no call for this, so it ends the effect that owns each agent.
 * @param {Host} host
 * @param {string[]} ids
 */
export async function release(host, ids) {
  // Nothing is awaited from here until every release has begun.
  requireStillIdle(host, ids)
  const resident = withSubagents(host, ids).filter((id) => isResident(host, id))
  const lifecycles = resident.map((id) => lifecycleOf(host, id))
  for (const id of resident) keepQueuedInput(host, id)
  await pastFirstChange(() => Promise.all(lifecycles.map(async (end) => end())))
  return resident
}

/**
 * An agent that ends cancels its queued input. Left in the log, that is there again when DSH next loads it.
 * @param {Host} host
 * @param {string} id
 */
function keepQueuedInput(host, id) {
  const inbox = host.get('agents')?.get(id)?.inbox
  if (inbox) inbox.clear = () => {}
}

/**
 * @param {Host} host
 * @param {string} id
 */
function lifecycleOf(host, id) {
  const [only, ...others] = [...(host.ctx.registry?.values() ?? [])]
    .flatMap((runtime) => [...(runtime.fibers ?? [])])
    .flatMap((fiber) => [...(fiber._disposables ?? [])])
    .filter((dispose) => Reflect.get(dispose, EFFECT)?.label === `agentLoop.lifecycle(${id})`)
  if (!only || others.length > 0) throw new Failure('unavailable', 'bridge-not-released', { id })
  return only
}
