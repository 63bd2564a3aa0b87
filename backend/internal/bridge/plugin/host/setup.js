// How a conversation is set up: its permissions, plan mode, model, preset and working directory.

import { existsSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { command, eventsOf } from './commands.js'
import { has } from './control.js'
import { detailOf, Failure } from './failure.js'
import { modelOf } from './images.js'
import { readWhole } from './logs.js'

/** @import { Host } from './host.js' */
/** @import { Agent, Header, LogEvent, ModelChoice } from '../types/host.js' */
/** @import { Setup, SetupEvents } from '../types/setup.js' */

/**
 * Reads it without loading the conversation, which would write to its log.
 * @param {Host} host
 * @param {string} id
 * @returns {Promise<Setup>}
 */
export async function readSetup(host, id) {
  const { header, events } = await orRefuse('handover-unread', {}, () => logOf(host, id))
  // A resident conversation may have choices that its log does not have yet.
  const agent = header.origin === 'subagent' ? undefined : host.get('agents')?.get(id)
  const plan = agent && planModeOf(host, agent)?.get(agent)
  const directory = last(events, 'workspace-root/change')?.cwd
  return {
    cwd: header.cwd,
    // DSH goes back to the header's folder when this one is gone.
    directory: directory && directory !== header.cwd && existsSync(directory) ? directory : undefined,
    agentPreset: last(events, 'agent-preset/selected')?.agentPreset ?? header.agentPreset,
    permissionPreset: last(events, 'permission/preset')?.preset,
    sandbox: last(events, 'sandbox/mode')?.mode ?? host.get('sandboxPolicy')?.defaultMode,
    approval: last(events, 'approval/policy')?.policy ?? host.get('approval')?.config?.policy,
    isPlanning: plan?.pending ?? last(events, 'plan/mode')?.active ?? false,
    model: (agent && (await modelOf(host, agent))) ?? loggedModel(events),
  }
}

/**
 * Refuses what this DSH can no longer give a conversation, before one is created.
 * @param {Host} host
 * @param {Setup} setup
 */
export async function checkSetup(host, { permissionPreset, sandbox, approval, model, directory }) {
  // A preset may stand for more than its sandbox: `auto` is full access with a review of each call.
  if (permissionPreset && !host.get('permissionPresets')?.names?.includes(permissionPreset)) {
    throw new Failure('refused', 'handover-no-permission', { permission: permissionPreset })
  }
  if (sandbox && !host.get('sandboxPolicy')) {
    throw new Failure('refused', 'handover-no-permission', { permission: sandbox })
  }
  if (approval && !host.get('approval')) {
    throw new Failure('refused', 'handover-no-permission', { permission: approval })
  }
  if (directory && !has(host.get('workingDirectory'), 'set')) {
    throw new Failure('refused', 'handover-no-directory', { path: directory })
  }
  if (model) await orRefuse('handover-no-model', { model: model.model }, () => resolved(host, model))
}

/**
 * Sets up a conversation that has had no message. Permissions come last, because DSH may offer one that is left blank
 * as the next new conversation.
 * @param {Host} host
 * @param {Agent} agent
 * @param {Setup} setup
 */
export async function applySetup(host, agent, setup) {
  const { isPlanning, model, directory, permissionPreset, sandbox, approval } = setup
  const plan = planModeOf(host, agent)
  if (isPlanning && !plan) throw new Failure('refused', 'handover-no-plan-mode')
  if (model) await orRefuse('handover-no-model', { model: model.model }, () => selectModel(host, agent, model))
  if (directory) {
    await orRefuse('handover-no-directory', { path: directory }, () =>
      host.get('workingDirectory')?.set(agent, directory),
    )
  }
  plan?.set(agent, isPlanning)
  await orRefuse('handover-no-permission', { permission: permissionPreset ?? sandbox ?? '' }, () => {
    const { session } = agent
    if (permissionPreset) host.get('permissionPresets')?.set(session, permissionPreset)
    // The two may have been changed apart from the preset, as in a subagent.
    const events = eventsOf(session)
    if (sandbox && last(events, 'sandbox/mode')?.mode !== sandbox) session.append('sandbox/mode', { mode: sandbox })
    if (approval && last(events, 'approval/policy')?.policy !== approval) {
      session.append('approval/policy', { policy: approval })
    }
  })
}

/**
 * Runs a step, and turns DSH's error into the refusal that names what could not be carried over.
 * @template T
 * @param {string} code
 * @param {Record<string, string>} values
 * @param {() => T} step
 */
async function orRefuse(code, values, step) {
  try {
    return await step()
  } catch (error) {
    throw new Failure('refused', `${code}-because`, { ...values, detail: detailOf(error) })
  }
}

/**
 * @param {Host} host
 * @param {string} id
 * @returns {Promise<{ header: Header, events: readonly LogEvent[] }>}
 */
export async function logOf(host, id) {
  const session = host.get('sessions')?.get(id)
  if (session) return { header: session.header, events: eventsOf(session) }
  const whole = await readWhole(host, id)
  if (whole) return { header: whole[0], events: whole[2] }
  const inspected = await host.get('sessionPersistence')?.inspect?.(id)
  if (!inspected) throw new Error('sessionPersistence')
  return { header: inspected.meta, events: inspected.events }
}

/**
 * @template {keyof SetupEvents} Type
 * @param {readonly { type: string, data: object }[]} events
 * @param {Type} type
 */
function last(events, type) {
  return /** @type {SetupEvents[Type] | undefined} */ (events.findLast((event) => event.type === type)?.data)
}

/**
 * Plan mode belongs to the agent's preset, and some presets have none.
 * @param {Host} host
 * @param {Agent} agent
 */
function planModeOf(host, agent) {
  return host.get('agentPresets')?.serviceFor?.(agent, 'planMode') ?? host.get('planMode')
}

/**
 * The last selection holds until a request has used it. From then on the last request counts.
 * @param {readonly LogEvent[]} events
 */
function loggedModel(events) {
  const selected = last(events, 'model/selection')
  const used = events.slice(events.findLastIndex(({ type }) => type === 'model/selection') + 1).flatMap((event) => {
    const { config, adapterDefaults } = last([event], 'request/header')?.header ?? {}
    return config
      ? [choiceOf(adapterDefaults?.reasoningEffort ? { ...config, reasoningEffort: undefined } : config)]
      : []
  })
  const isPending = selected && !used.some((choice) => isDeepStrictEqual(choice, choiceOf(selected)))
  return isPending ? choiceOf(selected) : used.at(-1)
}

/**
 * @param {ModelChoice} choice
 * @returns {ModelChoice}
 */
function choiceOf({ provider, model, reasoningEffort }) {
  return reasoningEffort === undefined ? { provider, model } : { provider, model, reasoningEffort }
}

/**
 * Fills in the model's default effort, and throws if DSH has no such provider or effort.
 * @param {Host} host
 * @param {ModelChoice} choice
 */
async function resolved(host, choice) {
  return choiceOf((await host.get('llm')?.resolveCallConfig?.(choiceOf(choice))) ?? choice)
}

/**
 * DSH's command for this also makes the model the default of every later conversation, so it is the last resort.
 * @param {Host} host
 * @param {Agent} agent
 * @param {ModelChoice} model
 */
async function selectModel(host, agent, model) {
  if (agent.model) return agent.model.select(model)
  const agents = host.get('sessionController')?.agents
  if (agents?.selectForNextRequest) return agents.selectForNextRequest(agent, model)

  const current = await modelOf(host, agent)
  const given = current && (await resolved(host, current).catch(() => undefined))
  if (isDeepStrictEqual(given, await resolved(host, model))) return undefined
  const defaults = host.get('agentDefaultModel')
  const usual = defaults?.currentSelection()
  await command(host, 'selectModel', { sessionId: agent.id, ...model })
  return usual && defaults?.saveSelection(usual)
}
