import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { parseJSON } from '../json.js'

const MIB = 1024 * 1024
const DEFAULT_MIB = 8
const HIGHEST_MIB = 1024

/**
 * Gives the size in bytes above which a file is not saved. Settings that cannot be read leave snapshots on.
 * @param {string} home
 */
export async function sizeLimit(home) {
  try {
    const bytes = await readFile(join(home, 'keeper', 'settings.json'))
    // Notepad may have saved it. Each decoder drops its own byte order mark.
    if (bytes[0] === 0xfe) bytes.swap16()
    const limit = parseJSON(new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes)).snapshotLimitMiB
    if (Number.isInteger(limit) && limit >= 0 && limit <= HIGHEST_MIB) return limit * MIB
  } catch {
    // Keeper itself tells the user what is wrong with the file.
  }
  return DEFAULT_MIB * MIB
}
