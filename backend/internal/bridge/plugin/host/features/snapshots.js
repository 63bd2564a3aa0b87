import { within } from '../control.js'
import { Recorder } from '../snapshots/recorder.js'

/** @import { Feature } from '../../types/host.js' */
/** @import { FileTarget, ToolRun } from '../../types/snapshots.js' */

export const INTENTS = ['fs/write-intent', 'fs/edit-intent', 'fs/delete-intent']

/** If the disk hangs, the snapshot is skipped and the tool waits no longer than this. */
const TIMEOUT_MS = 10_000

/**
 * Saves a file's old bytes before one of DSH's tools changes it. It needs no Keeper.
 * @type {Feature}
 */
export function snapshots(host) {
  const recorder = new Recorder(host)

  /**
   * Waits for work, whose failure is only logged.
   * @param {(signal: AbortSignal) => Promise<void>} work
   */
  async function withTimeout(work) {
    const waiting = new AbortController()
    const working = host.attempt(() => work(waiting.signal))
    await within(TIMEOUT_MS, working).catch(() => {})
    waiting.abort()
  }

  /**
   * @param {FileTarget} target
   * @param {ToolRun} run
   * @param {() => unknown} next
   */
  async function beforeChange(target, run, next) {
    const intent = await next()
    await withTimeout((signal) => recorder.before(target, run, signal))
    return intent
  }

  /**
   * @param {ToolRun} run
   * @param {() => Promise<{ isError?: boolean } | undefined>} next
   */
  async function aroundTool(run, next) {
    let failed = true
    try {
      const result = await next()
      failed = result?.isError === true
      return result
    } finally {
      if (recorder.hasBegun(run)) await withTimeout((signal) => recorder.after(run, failed, signal))
    }
  }

  host.on('session/event', (session, event) => recorder.observe(session, event))
  // DSH's own listener ends the chain, so these must come before it.
  for (const intent of INTENTS) host.ctx.on(intent, beforeChange, { prepend: true })
  host.ctx.on('tools/execute', aroundTool, { prepend: true })
  return []
}
