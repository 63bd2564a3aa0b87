// The two generations of DSH's persistence: the first prepares a log for resuming, the second opens a handle on it.

import { detailOf, Failure } from './failure.js'
import { isResident } from './release.js'
import { has } from './control.js'

/** @import { Host } from './host.js' */
/** @import { Header, LogEvent } from '../types/host.js' */

/** @param {Host} host */
export function canClaim(host) {
  const logs = host.get('sessionPersistence')
  return has(logs, 'open') || has(logs, 'prepare')
}

/**
 * Keeps DSH from resuming a cold conversation, and gives the function that ends this.
 * It gives nothing for one that is missing or damaged, which DSH cannot resume anyway.
 * @param {Host} host
 * @param {string} id
 * @param {AbortSignal} signal
 * @returns {Promise<(() => unknown) | undefined>}
 */
export async function claim(host, id, signal) {
  const logs = host.get('sessionPersistence')
  try {
    const handle = await logs?.open?.(id, 'write', { signal })
    if (handle) return () => handle.close()
    const preparation = await logs?.prepare?.(id, signal)
    if (preparation) return () => preparation[Symbol.dispose]()
  } catch (error) {
    if (!signal.aborted && !isResident(host, id) && !isTransient(error) && !(await isLoadable(host, id)))
      return undefined
    throw new Failure('unavailable', 'bridge-not-held', { id, detail: detailOf(error) })
  }
  throw new Failure('unavailable', 'bridge-cannot-hold')
}

/**
 * An error of the system's, such as too many open files, or of another writer's says nothing about the log.
 * @param {unknown} error
 * @returns {boolean}
 */
function isTransient(error) {
  if (!(error instanceof Error)) return false
  const { syscall, code, name, cause } = /** @type {NodeJS.ErrnoException} */ (error)
  return (syscall !== undefined && code !== 'ENOENT') || name === 'SessionAlreadyOwnedError' || isTransient(cause)
}

/**
 * @param {Host} host
 * @param {string} id
 */
export async function isLoadable(host, id) {
  const logs = host.get('sessionPersistence')
  try {
    await (has(logs, 'open') ? readWhole(host, id) : logs?.inspect?.(id))
    return true
  } catch (error) {
    return isTransient(error)
  }
}

/**
 * Reads a log of the second generation.
 * @param {Host} host
 * @param {string} id
 * @returns {Promise<[header: Header, inheritedEventCount: number, events: LogEvent[]] | undefined>}
 */
export async function readWhole(host, id) {
  const handle = await host.get('sessionPersistence')?.open?.(id, 'read')
  if (!handle) return undefined
  try {
    return [handle.header, handle.inheritedEventCount ?? 0, (await handle.read()).events]
  } finally {
    await handle.close()
  }
}

/**
 * Gives the header that a log has on the disk now.
 * A list takes seconds in a large home, so it serves only where the one log cannot be read, as when its events are damaged.
 * @param {Host} host
 * @param {string} id
 */
export async function storedHeader(host, id) {
  const own = await ownHeader(host, id).catch(() => undefined)
  if (own) return own
  const listed = (await host.get('sessionPersistence')?.list()) ?? []
  return listed.map((entry) => ('header' in entry ? entry.header : entry)).find((header) => header.id === id)
}

/**
 * @param {Host} host
 * @param {string} id
 */
async function ownHeader(host, id) {
  const logs = host.get('sessionPersistence')
  const handle = await logs?.open?.(id, 'read')
  if (!handle) return (await logs?.loadStored?.(id))?.meta
  await handle.close()
  return handle.header
}
