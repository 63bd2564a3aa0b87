import { setImmediate } from 'node:timers/promises'
import { pastFirstChange } from '../failure.js'
import { idsOf } from '../input.js'
import { isLoadable, readWhole } from '../logs.js'
import { has } from '../control.js'

/** @import { Host } from '../host.js' */
/** @import { Feature } from '../../types/host.js' */

/** @param {Host} host */
function records(host) {
  return host.get('storageDomain')?.get?.('session_projcache')?.table('sessions')
}

/**
 * Waits for the writes that DSH begins and does not await, as after a release. They share one queue with deletes.
 * @param {Host} host
 */
export async function flushCache(host) {
  await setImmediate()
  await records(host)?.delete(host.packageName)
}

/**
 * Drops and rebuilds records of the projection cache.
 * @type {Feature}
 */
export function cache(host) {
  /**
   * @param {unknown} input
   * @param {(id: string) => unknown} change
   */
  const changeEach = (input, change) => {
    const ids = idsOf(input)
    return pastFirstChange(async () => {
      for (const id of ids) await change(id)
      await flushCache(host)
    })
  }
  return [
    {
      capability: 'cache',
      when: () => has(records(host), 'delete') && has(host.get('sessionProjectionCache'), 'coldSnapshot'),
      operations: {
        'drop-cache': ({ ids }) => changeEach(ids, (id) => records(host)?.delete(id)),
        'rebuild-cache': ({ ids }) => changeEach(ids, (id) => rebuild(host, id)),
      },
    },
  ]
}

/**
 * @param {Host} host
 * @param {string} id
 */
async function rebuild(host, id) {
  const projections = host.get('sessionProjectionCache')
  const resident = host.get('sessions')?.get(id)
  if (resident) return projections?.write?.(resident)
  // DSH would go on from an old record, which may be that of another copy of the log.
  await records(host)?.delete(id)
  try {
    // The first generation reads the log itself.
    const log = await readWhole(host, id)
    await (log ? projections?.coldSnapshot(...log) : projections?.coldSnapshot(id))
  } catch (error) {
    if (await isLoadable(host, id)) throw error
  }
}
