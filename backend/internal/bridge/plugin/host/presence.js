import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

/** @import { Host } from './host.js' */
/** @import { Endpoint } from '../types/host.js' */

const CHECK_INTERVAL_MS = 2000

/**
 * Tells Keeper where this bridge listens, in a file that lasts until the plugin is unloaded.
 * @param {Host} host
 * @param {Endpoint} endpoint
 */
export function announce(host, endpoint) {
  const folder = join(host.home, 'keeper', 'bridge', 'hosts')
  const file = join(folder, `${process.pid}.json`)
  const write = () => {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    const temporary = `${file}.tmp`
    rmSync(temporary, { force: true })
    writeFileSync(temporary, JSON.stringify({ version: 1, pid: process.pid, ...endpoint }), { mode: 0o600, flag: 'wx' })
    renameSync(temporary, file)
  }
  const withdraw = () => void host.attempt(() => rmSync(file, { force: true }))

  process.on('exit', withdraw)
  host.whenAborted(host.unloaded, () => {
    process.off('exit', withdraw)
    withdraw()
  })
  // Keeper's folder may be deleted at any time. A home that is gone stays gone.
  host.every(CHECK_INTERVAL_MS, () => existsSync(host.home) && !existsSync(file) && write())
  write()
  removeStale(folder)
}

/** @param {string} folder */
function removeStale(folder) {
  for (const name of readdirSync(folder)) {
    const pid = /^(\d+)\.json(\.tmp)?$/.exec(name)?.[1]
    if (pid && isGone(Number(pid))) rmSync(join(folder, name), { force: true })
  }
}

/** @param {number} pid */
function isGone(pid) {
  try {
    // Signal 0 only tests whether the process exists.
    return !process.kill(pid, 0)
  } catch (error) {
    return /** @type {NodeJS.ErrnoException} */ (error).code === 'ESRCH'
  }
}
