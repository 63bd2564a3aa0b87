import { AsyncLocalStorage } from 'node:async_hooks'
import { canCommand, canLoad, command, load } from '../commands.js'
import { has, Queue } from '../control.js'
import { Failure, pastFirstChange } from '../failure.js'
import { idOf, textOf } from '../input.js'
import { isMarker } from '../rewound.js'
import { applySetup, checkSetup, logOf, readSetup } from '../setup.js'

/** @import { Host } from '../host.js' */
/** @import { NewAgent } from '../../types/dsh.js' */
/** @import { Feature, LogEvent } from '../../types/host.js' */

const PERMISSION_EVENTS = ['permission/preset', 'sandbox/mode', 'approval/policy']
/** A rewind turns plan mode on in the same step as it writes its marker. No person is that quick. */
const SAME_STEP_MS = 100

/**
 * Forks a conversation just before one of its rewind markers. The fork gets the permissions that the conversation has
 * now, so no request can bring back one that the user has taken away.
 * @type {Feature}
 */
export function fork(host) {
  // One at a time, because each may wrap a method of DSH's for as long as it runs.
  const queue = new Queue()
  return [
    {
      capability: 'fork',
      when: () =>
        canCommand(host, 'fork', 'rename') &&
        canLoad(host) &&
        (!!host.get('sessionController') || has(host.get('agents'), 'create')),
      operations: {
        fork: ({ id, marker, title }) => queue.run(() => forkBefore(host, idOf(id), idOf(marker), textOf(title))),
      },
    },
  ]
}

/**
 * @param {Host} host
 * @param {string} id
 * @param {string} marker
 * @param {string} title
 */
async function forkBefore(host, id, marker, title) {
  const { events } = await logOf(host, id)
  const length = lengthBefore(events, marker)
  const isPlanning = events.slice(0, length).findLast(({ type }) => type === 'plan/mode')?.data.active === true
  const setup = events.slice(length).some(({ type }) => PERMISSION_EVENTS.includes(type))
    ? { ...(await readSetup(host, id)), model: undefined, directory: undefined, isPlanning }
    : undefined
  if (setup) await checkSetup(host, setup)

  const { sessionId } = await (host.get('sessionController')
    ? command(host, 'fork', { sessionId: id, atSeq: length - 1 })
    : forkFirstGeneration(host, id, events.slice(0, length)))
  const agent = await load(host, sessionId)
  if (setup) await applySetup(host, agent, setup)
  // With its source's title it is still of use.
  if (title) await command(host, 'rename', { sessionId, title }).catch(() => {})
  await pastFirstChange(async () => host.get('sessions')?.flush(agent.session))
  return sessionId
}

/**
 * Counts the events before a rewind. Its cancelling of queued input stays among them, or the fork would run that input.
 * @param {readonly LogEvent[]} events
 * @param {string} id
 */
function lengthBefore(events, id) {
  const at = events.findIndex((event) => isMarker(event) && event.data.id === id)
  if (at < 1) throw new Failure('refused', 'bridge-log-changed')
  // Another plugin may write its marker in a turn of its own.
  const edge = events.slice(0, at).findLastIndex(({ type }) => type === 'turn/start' || type === 'turn/end')
  if (events[edge]?.type === 'turn/start') return edge
  const [before, marker] = events.slice(at - 1, at + 1)
  return before?.type === 'plan/mode' && marker && marker.time - before.time < SAME_STEP_MS ? at - 1 : at
}

/**
 * The first generation takes everything up to the next turn, and so the marker too. Its seed is cut on the way.
 * @param {Host} host
 * @param {string} id
 * @param {readonly LogEvent[]} kept
 */
async function forkFirstGeneration(host, id, kept) {
  const agents = Object.getPrototypeOf(host.get('agents'))
  const { create } = agents
  const atSeq = kept.findLast(({ type }) => type === 'turn/end')?.seq
  if (typeof create !== 'function') throw new Failure('unavailable', 'bridge-cannot-fork')
  /** @type {AsyncLocalStorage<boolean>} */
  const ours = new AsyncLocalStorage()
  /** @param {NewAgent} options */
  agents.create = function (options) {
    if (!ours.getStore() || options.meta?.parentSession !== id) return create.call(this, options)
    const seed = options.seed?.slice(0, kept.length)
    return create.call(this, { ...options, seed, meta: { ...options.meta, seedLength: seed?.length } })
  }
  try {
    return await ours.run(true, () => command(host, 'fork', { sessionId: id, atSeq }))
  } finally {
    agents.create = create
    ours.disable()
  }
}
