/** @import { LogEvent } from '../types/host.js' */

export const MARKER_PREFIX = 'rewind-'
const PROMPT_LENGTH = 160

/**
 * Says whether an event is a rewind marker, Keeper's or another plugin's.
 * @param {LogEvent} event
 */
export function isMarker({ type, data, surfaceOp }) {
  return type === 'user/message' && typeof surfaceOp === 'object' && String(data.id).startsWith(MARKER_PREFIX)
}

/**
 * Gives the seqs of the messages that markers took from the model. What a compaction took counts only once its
 * summary is rewound too.
 * @param {readonly LogEvent[]} events
 */
function hiddenSeqs(events) {
  /** @type {number[]} */
  const surface = []
  /** @type {Map<number, number[]>} */
  const replaced = new Map()
  /** @type {Set<number>} */
  const hidden = new Set()
  for (const event of events) {
    const { seq, surfaceOp } = event
    if (surfaceOp === 'append') surface.push(seq)
    if (typeof surfaceOp !== 'object') continue
    const start = surface.lastIndexOf(surfaceOp.startSeq ?? surfaceOp.start ?? -1)
    const end = surface.lastIndexOf(surfaceOp.endSeq ?? surfaceOp.end ?? -1)
    if (start < 0 || end < start) continue
    replaced.set(seq, surface.splice(start, end - start + 1, seq))
    if (isMarker(event)) hidden.add(seq)
  }
  for (const seq of hidden) for (const covered of replaced.get(seq) ?? []) hidden.add(covered)
  return hidden
}

/**
 * The rows that DSH's chat draws for an event, each as its kind and id.
 * @param {LogEvent} event
 * @returns {[string, unknown][]}
 */
function rowsOf({ type, data }) {
  switch (type) {
    case 'user/message':
      return [[data.source?.kind === 'user-question-reply' ? data.source.kind : 'input-message', data.id]]
    case 'step/end':
      return [['assistant-step', `${data.turn}:${data.step}`]]
    case 'tool/call':
      return [['tool-call', data.callId]]
    case 'llm/retry':
      return [['model-retry', data.retryId]]
    case 'turn/end':
      return ['turn-tail', 'turn-error', 'turn-max-tokens'].map((kind) => [kind, data.turn])
    default:
      return []
  }
}

/**
 * Gives the keys of the rewound rows in DSH's chat. A row that is no message goes with the message before it.
 * @param {readonly LogEvent[]} events
 */
export function rewoundRows(events) {
  if (!events.some(isMarker)) return []
  const hidden = hiddenSeqs(events)
  /** @type {Set<string>} */
  const keys = new Set()
  let isRewound = false
  for (const event of events) {
    if (event.type === 'turn/start') isRewound = false
    if (event.surfaceOp === 'append') isRewound = hidden.has(event.seq)
    if (!isRewound || typeof event.surfaceOp === 'object') continue
    for (const [kind, id] of rowsOf(event)) keys.add(`${kind.length}:${kind}${id}`)
  }
  return [...keys]
}

/**
 * Gives the start of each message of the user's that no marker has taken, newest first.
 * @param {readonly LogEvent[]} events
 */
export function promptsOf(events) {
  const hidden = hiddenSeqs(events)
  const prompts = []
  let turn = 0
  for (const { type, seq, surfaceOp, data } of events) {
    if (type === 'turn/start') turn = data.turn
    if (type !== 'user/message' || surfaceOp !== 'append' || data.source?.kind !== 'user' || hidden.has(seq)) continue
    const text = data.content?.find((block) => block.type === 'text')?.text ?? ''
    prompts.push({ id: data.id, turn, text: text.trimStart().slice(0, PROMPT_LENGTH).replace(/\s+/g, ' ') })
  }
  return prompts.reverse()
}
