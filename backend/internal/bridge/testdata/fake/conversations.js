import { checkSetupEvent } from './setup.js'

/** A log in DSH 0.2's memory. It starts with the system prompt and two turns. */
export function fakeSession(header, emit) {
  const events = []
  const nodes = []
  const session = {
    id: header.id,
    header,
    surface: { nodes },
    snapshotEvents: () => events,
    append(type, data, placement) {
      const event = { type, seq: events.length, data, ...placement }
      checkSetupEvent(type, data)
      if (!placement) return void events.push(event)
      const { startSeq, endSeq } = event.surfaceOp
      if (event.surfaceOp === 'append') nodes.push(event.seq)
      else nodes.splice(nodes.indexOf(startSeq), nodes.indexOf(endSeq) - nodes.indexOf(startSeq) + 1, event.seq)
      events.push(event)
      if (event.surfaceOp !== 'append') emit(session, event)
    },
  }
  for (const [seq, role] of ['system', 'user', 'assistant', 'user', 'assistant'].entries()) {
    session.append(`${role}/message`, { id: `message-${seq}` }, { surfaceOp: 'append' })
  }
  return session
}

/** An agent's view of the input that waits in its log. Whatever leaves it is cancelled for good. */
export function fakeInbox(waiting, cancelled) {
  return {
    remove(id) {
      if (!waiting.includes(id)) return false
      cancelled(...waiting.splice(waiting.indexOf(id), 1))
      return true
    },
    clear: () => waiting.splice(0).forEach((id) => cancelled(id)),
  }
}
