// What the plugin must know of an event's meaning. Its tests read the same table as those of Keeper's own reader.

/** @import { Header, LogEvent } from '../types/host.js' */

/**
 * Gives the id of the call that a result answers, in the shape of any format.
 * @param {LogEvent} result
 */
export function answeredCall({ data }) {
  const { source, toolCallId, content } = data.message ?? {}
  return source?.callId ?? toolCallId ?? content?.[0]?.toolCallId ?? data.subCallId ?? data.callId
}

/**
 * Counts the events that a fork took over.
 * @param {Header} header
 * @param {readonly LogEvent[]} events
 */
export function inheritedCount(header, events) {
  return (
    header.seedLength ?? events.findLast(({ type, data }) => type === 'session/end-seed' && data.inherited)?.seq ?? 0
  )
}
