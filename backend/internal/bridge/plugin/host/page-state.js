import { readFileSync, statSync } from 'node:fs'
import { isAbsolute, join } from 'node:path'
import { parseJSON } from './json.js'

const FORMAT_VERSION = 1

/** Keeper's page.json, read again whenever it has changed. */
export class PageStateFile {
  #path
  #stamp = ''
  state = stateOf({})

  /** @param {string} home */
  constructor(home) {
    this.#path = join(home, 'keeper', 'bridge', 'page.json')
  }

  /** Says whether the file has changed. One that is missing, damaged or too new gives the defaults. */
  reload() {
    let stamp = ''
    /** @type {Record<string, unknown>} */
    let stored = {}
    try {
      const { ino, size, mtimeMs } = statSync(this.#path)
      stamp = `${ino} ${size} ${mtimeMs}`
      if (stamp === this.#stamp) return false
      const parsed = parseJSON(readFileSync(this.#path, 'utf8'))
      if (parsed.version === FORMAT_VERSION) stored = parsed
    } catch {
      if (stamp === this.#stamp) return false
    }
    this.#stamp = stamp
    this.state = stateOf(stored)
    return true
  }
}

/** @param {Record<string, unknown>} stored */
function stateOf({ hideUngrouped, muted, binEntries, executable, favorites, locked }) {
  /** @param {unknown} ids */
  const listOf = (ids) => (Array.isArray(ids) ? ids.filter((id) => typeof id === 'string') : [])
  return {
    hideUngrouped: hideUngrouped !== false,
    muted: muted === true,
    binEntries: typeof binEntries === 'number' ? binEntries : 0,
    executable: typeof executable === 'string' && isAbsolute(executable) ? executable : '',
    favorites: listOf(favorites),
    locked: listOf(locked),
  }
}
