import { requireNoWork, withSubagents } from '../busy.js'
import { canLoad, eventsOf, load } from '../commands.js'
import { has } from '../control.js'
import { detailOf, Failure, pastFirstChange } from '../failure.js'
import { badRequest, idOf, idsOf, recordOf, textOf } from '../input.js'
import { isResident, release } from '../release.js'
import { isMarker, MARKER_PREFIX } from '../rewound.js'
import { showAgain } from '../sidebar.js'

/** @import { Host } from '../host.js' */
/** @import { Agent } from '../../types/dsh.js' */
/** @import { Feature, Session } from '../../types/host.js' */
/** @typedef {ReturnType<typeof markerOf>} Marker */
/** @typedef {{ agent: Agent, end: () => Promise<void> }} Pause */

const SOURCE = 'rewind'
const KNOWN_FORMATS = [0, 1, 2, 3, 4]
const MAX_TEXT_LENGTH = 4096

/**
 * Appends a rewind marker. Keeper gives only its parts, so that this can add no other event than one that
 * turns plan mode on.
 * @type {Feature}
 */
export function rewind(host) {
  /** @type {Map<unknown, Pause>} */
  const pauses = new Map()
  let pauseCount = 0

  /** @param {unknown} token */
  async function end(token) {
    const ended = pauses.get(token)
    pauses.delete(token)
    await ended?.end()
  }

  return [
    {
      capability: 'rewind',
      when: () => canLoad(host) && has(host.get('sessions'), 'flush'),
      operations: {
        async pause({ id }, call) {
          const token = ++pauseCount
          const agent = await reload(host, idOf(id))
          // Loading writes to the log, and no file should change if even that has failed.
          await save(host, agent.id)
          pauses.set(token, await pause(host, agent))
          host.whenAborted(call.closed, () => end(token))
          call.keepOpen()
          return token
        },
        'end-pause': ({ token }) => end(token),
        async rewind({ id, marker, until }) {
          const parts = recordOf(marker)
          const [checked, cancels] = [parts.id === '' ? undefined : markerOf(parts), idsOf(parts.cancels)]
          const agent = await load(host, idOf(id))
          const own = [...pauses.values()].some((one) => one.agent === agent) ? undefined : await pause(host, agent)
          try {
            // Soon after this time, Keeper stops waiting and puts the files forward again.
            if (Date.now() > Number(until)) throw new Failure('refused', 'bridge-too-slow')
            await mark(host, agent, checked, cancels)
          } finally {
            await own?.end()
          }
        },
      },
    },
  ]
}

/**
 * Gives a conversation a new agent. DSH keeps with the old one what the model has seen, such as the files that it read.
 * @param {Host} host
 * @param {string} id
 */
async function reload(host, id) {
  if (!isResident(host, id)) return load(host, id)
  await requireNoWork(host, id)
  // Events that DSH has not written yet would be lost with the agent.
  await save(host, id)
  const family = withSubagents(host, [id])
  try {
    await host.pages.askAll({ kind: 'leave', ids: family })
    await release(host, [id])
    return await load(host, id)
  } finally {
    host.attempt(() => showAgain(host, family, family))
  }
}

/**
 * @param {Host} host
 * @param {string} id
 */
async function save(host, id) {
  const session = host.get('sessions')?.get(id)
  try {
    if (session) await host.get('sessions')?.flush(session)
  } catch (error) {
    throw new Failure('unavailable', 'bridge-not-saved', { detail: detailOf(error) })
  }
}

/**
 * Keeps an agent from starting a turn. DSH queues the input that comes meanwhile, and runs it afterwards.
 * @param {Host} host
 * @param {Agent} agent
 * @returns {Promise<Pause>}
 */
async function pause(host, agent) {
  const isAble = has(agent, 'runMaintenance') && has(agent.inbox, 'remove') && agent.session.surface
  if (!isAble) throw new Failure('unavailable', 'bridge-cannot-rewind')
  await requireNoWork(host, agent.id)
  let finish = () => {}
  /** @type {Promise<void>} */
  const finished = new Promise((resolve) => (finish = resolve))
  try {
    const paused = agent.runMaintenance((signal) => {
      // A DSH that is quitting waits for this. Its Stop button must not end it.
      host.whenAborted(signal, () => signal.reason?.kind === 'disposed' && finish())
      return finished
    })
    const over = paused.catch(() => {})
    return { agent, end: () => (finish(), over) }
  } catch {
    throw new Failure('busy', 'bridge-busy', { id: agent.id }, ['turn'])
  }
}

/** @param {Record<string, unknown>} marker */
function markerOf(marker) {
  const [id, text] = [idOf(marker.id), textOf(marker.text)]
  if (!id.startsWith(MARKER_PREFIX) || text.trim() === '' || text.length > MAX_TEXT_LENGTH) throw badRequest('marker')
  const surface = Array.isArray(marker.surface) ? marker.surface : []
  const [first, last] = [surface.indexOf(marker.start), surface.indexOf(marker.end)]
  if (first < 0 || last < first) throw badRequest('span')
  return { id, text, format: marker.format, surface, span: surface.slice(first, last + 1), planMode: marker.planMode }
}

/**
 * @param {Host} host
 * @param {Agent} agent
 * @param {Marker | undefined} marker
 * @param {string[]} cancels
 */
async function mark(host, { session, inbox }, marker, cancels) {
  const isNew = marker && !eventsOf(session).some((event) => isMarker(event) && event.data.id === marker.id)
  const append = isNew ? prepare(session, marker) : undefined
  // The marker comes last, so that its presence proves that the rewind is complete.
  for (const id of cancels) inbox?.remove(id)
  if (isNew && marker.planMode === true) session.append('plan/mode', { active: true })
  append?.()
  await pastFirstChange(async () => host.get('sessions')?.flush(session))
}

/**
 * Checks a marker, and gives the function that appends it.
 * DSH accepts a marker of the wrong shape, and then cannot load the log again.
 * @param {Session} session
 * @param {Marker} marker
 */
function prepare(session, { id, text, format, surface, span }) {
  const { version } = session.header
  if (!KNOWN_FORMATS.includes(version)) throw new Failure('refused', 'bridge-log-format', { format: String(version) })
  const nodes = session.surface?.nodes ?? []
  if (version !== format || nodes.length !== surface.length || nodes.some((seq, at) => seq !== surface[at])) {
    throw new Failure('refused', 'bridge-log-changed')
  }
  const [start, end] = [span[0], span.at(-1)]
  if (start === nodes[0] && eventsOf(session)[start]?.type === 'system/message') throw badRequest('span')

  const source = version >= 4 ? { kind: `plugin:${SOURCE}` } : { kind: 'plugin', plugin: SOURCE }
  const surfaceOp = version >= 3 ? { op: 'replace', startSeq: start, endSeq: end } : { op: 'replace', start, end }
  const message = { id, role: 'user', content: [{ type: 'text', text }], source }
  return () => session.append('user/message', message, { surfaceOp, sourceEventSeqs: span })
}
