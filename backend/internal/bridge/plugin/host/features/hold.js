import { requireIdle, withSubagents } from '../busy.js'
import { pastFirstChange } from '../failure.js'
import { idsOf } from '../input.js'
import { canClaim, claim } from '../logs.js'
import { isResident, release } from '../release.js'
import { has, Queue } from '../control.js'
import { showAgain } from '../sidebar.js'
import { flushCache } from './cache.js'

/** @import { Feature } from '../../types/host.js' */

/**
 * @typedef {object} Hold
 * @property {Set<string>} claimed
 * @property {Set<string>} released
 */

/** A page that was just opening a conversation can resume it between its release and its claim. */
const ATTEMPTS = 3

/**
 * Releases conversations, and holds them against resuming for as long as Keeper's connection lasts.
 * @type {Feature}
 */
export function hold(host) {
  const queue = new Queue()
  /** @type {Map<unknown, Hold>} */
  const holds = new Map()
  /**
   * DSH gives one claim on a log, so holds that overlap share it.
   * @type {Map<string, () => unknown>}
   */
  const claims = new Map()
  let holdCount = 0

  /**
   * @param {Hold} taken
   * @param {string[]} ids
   * @param {AbortSignal} closed
   */
  async function take({ claimed, released }, ids, closed) {
    for (let attempt = 1; ; attempt++) {
      closed.throwIfAborted()
      await requireIdle(host, ids)
      const family = withSubagents(host, ids)
      await host.pages.askAll({ kind: 'leave', ids: family })
      for (const id of await release(host, ids)) released.add(id)
      try {
        for (const id of family) {
          const endClaim = claims.get(id) ?? (await claim(host, id, closed))
          if (!endClaim) continue
          claims.set(id, endClaim)
          claimed.add(id)
        }
        return await pastFirstChange(() => flushCache(host))
      } catch (error) {
        if (attempt === ATTEMPTS || !family.some((id) => isResident(host, id))) throw error
      }
    }
  }

  /** @param {unknown} token */
  async function end(token) {
    const ended = holds.get(token)
    if (!ended) return
    holds.delete(token)
    for (const id of ended.claimed) {
      if ([...holds.values()].some(({ claimed }) => claimed.has(id))) continue
      const endClaim = claims.get(id)
      claims.delete(id)
      await Promise.allSettled([host.attempt(() => endClaim?.())])
    }
    host.attempt(() => showAgain(host, [...ended.released], [...ended.claimed]))
  }

  return [
    {
      capability: 'hold',
      when: () => canClaim(host) && has(host.ctx.registry, 'values') && has(host.get('agents'), 'get'),
      operations: {
        async hold(input, call) {
          const ids = idsOf(input.ids)
          const token = ++holdCount
          const taken = { claimed: new Set(), released: new Set() }
          holds.set(token, taken)
          const taking = queue.run(() => take(taken, ids, call.closed))
          // A failure closes the connection too.
          host.whenAborted(call.closed, () => queue.run(() => end(token)))
          await taking
          call.keepOpen()
          return token
        },
        'end-hold': ({ token }) => queue.run(() => end(token)),
      },
    },
  ]
}
