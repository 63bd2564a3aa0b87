import { randomUUID } from 'node:crypto'

/** The gateway of DSH 0.2. It reads a request a moment later, and only the request's signal takes the page's prompt down. */
export const fakeAnswerer = (dsh) => async (request) => {
  await Promise.resolve()
  const { agent, signal } = request
  if (Object.getPrototypeOf(request) !== Object.prototype) throw new TypeError('the request must be a plain record')
  if (signal !== undefined && !(signal instanceof AbortSignal)) throw new TypeError('signal must be an AbortSignal')
  return new Promise((answer, fail) => {
    dsh.answers.set(agent.id, answer)
    signal?.addEventListener('abort', () => fail(new Error('Remote event was cancelled')))
  }).finally(() => dsh.answers.delete(agent.id))
}

/** The turns and the approval service of DSH 0.2. */
export function fakeApprovals(dsh) {
  function beginTurn(id) {
    const agent = Object.assign(dsh.resident.get(id), { status: 'running', turn: new AbortController() })
    const end = () => {
      dsh.steps.push(`stopped ${id} ${agent.turn.signal.reason.kind}`)
      dsh.append(id, 'turn/end', { turn: 1, reason: { kind: 'aborted' } })
      agent.status = 'idle'
    }
    agent.turn.signal.addEventListener('abort', () => setTimeout(end, 20))
  }

  /** Notes the outcome as a step. `shape` stands for a caller that makes its request another way. */
  async function request(session, callId, reason, shape = (asked) => asked) {
    const [id, agent] = [randomUUID(), dsh.resident.get(session)]
    const { signal } = agent.turn
    dsh.append(session, 'approval/asked', { id, toolName: 'pwsh', callId, reason })
    const asked = shape({ agent, toolName: 'pwsh', callId, reason, signal })
    const answer = Promise.resolve()
      .then(() => dsh.ctx.waterfall('approval/request', asked, async () => 'unavailable'))
      .catch(() => 'unavailable')
    const cancelled = new Promise((resolve) => signal.addEventListener('abort', () => resolve('cancelled')))
    const outcome = await Promise.race([answer, cancelled])
    dsh.append(session, 'approval/decided', { id, outcome })
    dsh.steps.push(`${outcome} ${callId}`)
  }

  return { beginTurn, request }
}
