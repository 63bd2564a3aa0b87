import { has } from '../control.js'

/** @import { Feature } from '../../types/host.js' */

const ATTEMPTS = 5

/**
 * DSH lists its folders and then opens each log, and fails if Keeper moves one in between. A list, and with it a
 * message to any conversation, would then be refused. This has DSH look again.
 * @type {Feature}
 */
export function listing(host) {
  host.using(['sessionPersistence'], (_, gone) => {
    const logs = host.get('sessionPersistence')
    if (!has(logs, 'listArtifacts')) return
    const shared = Object.getPrototypeOf(logs)
    const listOnce = shared.listArtifacts
    shared.listArtifacts = listAgain
    host.whenAborted(gone, () => {
      if (shared.listArtifacts === listAgain) shared.listArtifacts = listOnce
    })

    /**
     * @this {unknown}
     * @param {unknown[]} values
     */
    async function listAgain(...values) {
      for (let attempt = 1; ; attempt++) {
        try {
          return await listOnce.apply(this, values)
        } catch (error) {
          if (attempt === ATTEMPTS || !isCausedByMove(error)) throw error
        }
      }
    }
  })
  return []
}

/**
 * A folder that moved is gone from its old place, or is seen in both.
 * @param {unknown} error
 */
function isCausedByMove(error) {
  if (!(error instanceof Error)) return false
  return Reflect.get(error, 'code') === 'ENOENT' || error.message.startsWith('duplicate JSONL session id')
}
