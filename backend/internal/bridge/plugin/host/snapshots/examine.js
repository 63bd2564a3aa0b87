import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { stat } from 'node:fs/promises'
import { dirname } from 'node:path'

/** @import { Found } from '../../types/snapshots.js' */

/** Keeper rolls back no larger file, so a tool should not wait for its checksum. */
const LARGEST_HASHED = 256 * 1024 * 1024
/** How far a file system that keeps only whole seconds may round a time down. */
const COARSEST_CLOCK_MS = 2000

/**
 * Says what is at a path, with its bytes if there are no more than keepUpTo.
 * @param {string} path
 * @param {number} keepUpTo
 * @param {AbortSignal} signal
 * @returns {Promise<Found>}
 */
export async function examine(path, keepUpTo, signal) {
  const status = await stat(path).catch((/** @type {NodeJS.ErrnoException} */ error) => {
    if (error.code !== 'ENOENT' && error.code !== 'ENOTDIR') throw error
  })
  signal.throwIfAborted()
  if (!status?.isFile()) return {}
  if (status.size > Math.max(keepUpTo, LARGEST_HASHED)) return { size: status.size }
  const hash = createHash('sha256')
  const chunks = []
  let size = 0
  for await (const chunk of createReadStream(path, { signal })) {
    hash.update(chunk)
    size += chunk.length
    if (size <= keepUpTo) chunks.push(chunk)
  }
  const bytes = size <= keepUpTo ? Buffer.concat(chunks) : undefined
  return { sha256: hash.digest('hex'), size, mode: status.mode & 0o777, bytes }
}

/**
 * Gives when a file last changed or, if there is none, the nearest folder above it. It proves that the commands which
 * ran since then have left the file alone.
 * @param {string} path
 * @returns {Promise<number | undefined>}
 */
export async function lastChange(path) {
  try {
    const { ctimeMs, mtimeMs } = await stat(path)
    const changed = Math.max(ctimeMs, mtimeMs)
    return changed % 1000 === 0 ? changed + COARSEST_CLOCK_MS : Math.ceil(changed)
  } catch (error) {
    const isMissing = /** @type {NodeJS.ErrnoException} */ (error).code === 'ENOENT'
    return isMissing && dirname(path) !== path ? lastChange(dirname(path)) : undefined
  }
}
