// DSH's own commands on conversations. The first generation has them behind its API, the second in a controller.

import { randomUUID } from 'node:crypto'
import { has } from './control.js'
import { Failure } from './failure.js'

/** @import { Host } from './host.js' */
/** @import { Commands, Controller, Session } from '../types/host.js' */

/**
 * @param {Host} host
 * @param {...keyof Commands} names
 */
export function canCommand(host, ...names) {
  return has(host.get('sessionController') ?? host.get('apiProxy')?.sessions, ...names)
}

/**
 * Runs a command, and throws DSH's refusal.
 * @template {keyof Commands} Name
 * @param {Host} host
 * @param {Name} name
 * @param {object} request
 * @returns {Promise<Commands[Name]>}
 */
export async function command(host, name, request) {
  /** @type {Controller | undefined} */
  const controller = host.get('sessionController')
  if (controller) return controller[name](request, host.unloaded)
  const answer = await host.get('apiProxy')?.sessions[name]({ rpcId: randomUUID(), payload: request })
  const result = answer?.result
  if (result?.ok) return result.value
  throw Object.assign(new Error(result?.error.message), { code: result?.error.code })
}

/** @param {Host} host */
export function canLoad(host) {
  return has(host.get('sessionController'), 'resolveAgent') || canCommand(host, 'models')
}

/**
 * Gives a conversation's agent. DSH resumes a cold one with its preset, and closes the turn that a crash left open.
 * @param {Host} host
 * @param {string} id
 */
export async function load(host, id) {
  const controller = host.get('sessionController')
  if (controller) {
    const { error } = await controller.resolveAgent(id)
    if (error) throw new Error(error.message)
  } else {
    // The first generation resumes only as a side effect.
    await command(host, 'models', { sessionId: id })
  }
  const agent = host.get('agents')?.get(id)
  if (!agent) throw new Failure('refused', 'bridge-no-conversation', { id })
  return agent
}

/**
 * Gives a resident conversation's events, each at the index of its seq.
 * @param {Session} session
 */
export function eventsOf(session) {
  return session.snapshotEvents?.() ?? session.events ?? []
}
