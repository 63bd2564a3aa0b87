import { dirname } from 'node:path'
import { logPath } from '../log-path.js'
import { examine, lastChange } from './examine.js'
import { appendLine, makeFolder, saveBlob } from './folder.js'
import { sizeLimit } from './limit.js'

/** @import { Host } from '../host.js' */
/** @import { LogEvent, Session } from '../../types/host.js' */
/** @import { Announcement, FileTarget, ManifestLine, ToolRun } from '../../types/snapshots.js' */

const ANNOUNCING = ['tool/call', 'tool/code-dispatch-start', 'tool/ptc-dispatch-start']

/** Writes a line for each file before a tool changes it, and the same line again with what the file became. */
export class Recorder {
  #host
  /** @type {WeakMap<Session, { turn?: number, calls: Map<string, Announcement> }>} */
  #turns = new WeakMap()
  /** @type {WeakMap<ToolRun, Map<string, { folder: string, line: ManifestLine }>>} */
  #begun = new WeakMap()

  /** @param {Host} host */
  constructor(host) {
    this.#host = host
  }

  /**
   * Notes where each call of the current turn lies in the log.
   * @param {Session} session
   * @param {LogEvent & { seq?: number, data: { subCallId?: string } }} event
   */
  observe(session, { type, seq, time, data }) {
    if (type === 'turn/end') this.#turns.delete(session)
    if (!ANNOUNCING.includes(type)) return
    const current = this.#turns.get(session) ?? { turn: data.turn, calls: new Map() }
    current.calls.set(data.subCallId ?? data.callId, { seq, turn: current.turn, time })
    this.#turns.set(session, current)
  }

  /**
   * @param {FileTarget} target
   * @param {ToolRun} run
   * @param {AbortSignal} signal aborts once the tool no longer waits, after which the file may be its work
   */
  async before(target, run, signal) {
    const session = run.agent?.session
    const limit = await sizeLimit(this.#host.home)
    const source = this.#host.get('fs')?.processPath(target) ?? target.displayPath
    const begun = this.#begun.get(run) ?? new Map()
    this.#begun.set(run, begun)
    if (!session || limit === 0 || begun.has(source)) return

    const { sha256, size, mode, bytes } = await examine(source, limit, signal)
    const changed = await lastChange(source)
    signal.throwIfAborted()
    const folder = await makeFolder(await this.#folderOf(session))
    const { seq, turn, time } = this.#turns.get(session)?.calls.get(run.callId) ?? { time: Date.now() }
    const call = { turn, time, tool: run.name, callId: run.callId, mode, changed }
    // The log spells the path this way too, with no link resolved.
    const path = target.displayPath
    if (sha256 && bytes) await saveBlob(folder, sha256, bytes)
    // The forge would take a line with a path and no blob for "there was no file", and delete it.
    const isSkipped = size !== undefined && !bytes
    const line = isSkipped
      ? { ...call, skipped: { path, seq, size, sha256 } }
      : { seq, ...call, path, blob: sha256 ?? null }
    await appendLine(folder, line)
    begun.set(source, { folder, line })
  }

  /** @param {ToolRun} run */
  hasBegun(run) {
    return this.#begun.has(run)
  }

  /**
   * @param {ToolRun} run
   * @param {boolean} failed
   * @param {AbortSignal} signal
   */
  async after(run, failed, signal) {
    const begun = this.#begun.get(run) ?? []
    this.#begun.delete(run)
    for (const [source, { folder, line }] of begun) {
      const { sha256, size } = await examine(source, 0, signal)
      await appendLine(folder, {
        ...line,
        after: size === undefined ? null : (sha256 ?? false),
        failed: failed || undefined,
      })
    }
  }

  /** @param {Session} session */
  async #folderOf(session) {
    const log = await logPath(this.#host.home, session.id)
    if (!log) throw new Error(`no snapshot was saved, because ${session.id} has no log`)
    return dirname(log)
  }
}
