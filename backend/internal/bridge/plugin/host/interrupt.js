// Rejecting an approval and stopping a turn. Nothing here can grant anything.

import { setTimeout as sleep } from 'node:timers/promises'
import { withSubagents } from './busy.js'
import { Failure } from './failure.js'
import { UNDECIDED } from './waits.js'

/** @import { Host } from './host.js' */
/** @import { Waits } from './waits.js' */
/** @import { UserRequest } from '../types/host.js' */

/** An answer that is on its way from DSH's page arrives within this time, and wins. */
const YIELD_MS = 150
/** A checkpoint is taken before DSH logs an answer, or ends a tool. */
const TIMEOUT_MS = 15_000
/** A background subagent that ends wakes its parent within this time. */
const WAKE_MS = 250
const POLL_MS = 10
/** Frozen, because Node's fetch adds a stack to the reason of its abort, and DSH 0.1 then cannot log the turn's end. */
const BY_USER = Object.freeze({ kind: 'user' })

const CODE_OF_OUTCOME = new Map([
  ['allowed-once', 'wait-allowed'],
  ['rejected', 'wait-rejected'],
])

/**
 * Says whether a condition came to hold in time.
 * @param {number} milliseconds
 * @param {() => boolean} holds
 */
async function until(milliseconds, holds) {
  const deadline = Date.now() + milliseconds
  while (!holds() && Date.now() < deadline) await sleep(POLL_MS, undefined, { ref: false })
  return holds()
}

/**
 * Passes an approval request on, and gives its answer with a function that makes that answer a refusal.
 *
 * The answerers that follow get a signal of ours, by which DSH's pages take their prompt down. DSH's approval service
 * has read the caller's own signal by now, so it logs a rejection and not a cancellation.
 * @param {UserRequest} request
 * @param {() => unknown} next
 * @returns {{ answer: unknown, reject?: () => void }}
 */
export function rejectable(request, next) {
  const { signal } = request
  const withdrawn = new AbortController()
  const joined = signal instanceof AbortSignal ? AbortSignal.any([signal, withdrawn.signal]) : withdrawn.signal
  if ((signal && joined === withdrawn.signal) || !Reflect.set(request, 'signal', joined)) return { answer: next() }
  // This listens before any answerer does, so what they answer to the withdrawal comes too late.
  const rejected = new Promise((resolve) => withdrawn.signal.addEventListener('abort', () => resolve('rejected')))
  const answer = Promise.race([rejected, next()]).finally(() => Reflect.set(request, 'signal', signal))
  return { answer, reject: () => withdrawn.abort() }
}

/**
 * Gives what DSH logs for a wait that is over, or nothing if that is no approval.
 * @param {Waits} waits
 * @param {string} wait
 */
async function outcomeOf(waits, wait) {
  await until(TIMEOUT_MS, () => waits.outcomeOf(wait) !== UNDECIDED)
  return waits.outcomeOf(wait)
}

/** @param {string} outcome */
const tooLate = (outcome) => new Failure('refused', CODE_OF_OUTCOME.get(outcome) ?? 'wait-over')

/**
 * Rejects that very approval, and returns once DSH has logged it so.
 * @param {Waits} waits
 * @param {string} wait
 */
export async function reject(waits, wait) {
  const open = waits.find(wait)
  if (open && !open.reject) throw new Failure('refused', 'wait-not-rejectable')
  if (await until(YIELD_MS, () => !waits.find(wait))) throw tooLate(await outcomeOf(waits, wait))
  open?.reject?.()
  const outcome = await outcomeOf(waits, wait)
  if (outcome === UNDECIDED) throw new Failure('unavailable', 'wait-undecided')
  if (outcome !== 'rejected') throw tooLate(outcome)
  return true
}

/**
 * Cancels the turns of a conversation and its subagents as DSH's own button does, which keeps queued input.
 * It returns once they have ended and are on the disk.
 * @param {Host} host
 * @param {Waits} waits
 * @param {string} id
 * @param {string} wait if given, nothing is stopped once that is over
 */
export async function stop(host, waits, id, wait) {
  const family = () => withSubagents(host, [id]).reverse()
  const running = () =>
    family()
      .flatMap((member) => host.get('agents')?.get(member) ?? [])
      .filter(({ status }) => status === 'running')
  if (wait) {
    if (await until(YIELD_MS, () => !waits.find(wait))) throw tooLate(await outcomeOf(waits, wait))
    if (!family().includes(waits.find(wait)?.event.session ?? '')) throw tooLate('')
  }
  if (running().length === 0) throw new Failure('refused', 'stop-idle')

  const deadline = Date.now() + TIMEOUT_MS
  const wakesParents = running().some((agent) => agent.id !== id)
  do {
    const turns = running().map((agent) => ({ agent, turn: waits.turnOf(agent.id) }))
    for (const { agent } of turns) agent.cancel(BY_USER, { keepInbox: true })
    // What the user sends meanwhile starts a turn at once, so the agent may never be seen idle.
    const haveEnded = () =>
      turns.every(({ agent, turn }) => agent.status !== 'running' || waits.turnOf(agent.id) !== turn)
    if (!(await until(deadline - Date.now(), haveEnded))) throw new Failure('unavailable', 'stop-slow')
  } while (wakesParents && (await until(WAKE_MS, () => running().length > 0)))
  const sessions = host.get('sessions')
  await Promise.allSettled(
    family()
      .flatMap((member) => sessions?.get(member) ?? [])
      .map((one) => sessions?.flush(one)),
  )
  return true
}
