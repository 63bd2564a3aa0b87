import { renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { fakeAnswerer, fakeApprovals } from './approvals.js'
import { fakeController, fakePromptServices } from './commands.js'
import { fakeInbox, fakeSession } from './conversations.js'
import { named } from './errors.js'
import { FakeRegistry } from './registry.js'
import { fakeSetupServices, last } from './setup.js'

/** A class, as in DSH, because the plugin wraps listArtifacts on the prototype. */
class FakePersistence {
  /** The errors that the next listings throw, one each. */
  failures = []

  constructor(logs) {
    this.logs = logs
  }

  list() {
    return this.listArtifacts()
  }

  async listArtifacts() {
    if (this.failures.length > 0) throw this.failures.shift()
    return [...this.logs.values()].map((header) => ({ header }))
  }
}

/** The host services of DSH 0.2. */
export class FakeHost {
  /** What was done to it, in order. */
  steps = []
  logs = new Map()
  /** The events of those cold conversations that a test gave some. */
  stored = new Map()
  resident = new Map()
  /** The ids whose write handle is open, which stands for the lease. */
  writers = new Set()
  /** The ids of the messages that wait in each conversation's log. */
  queued = new Map()
  cache = new Map()
  activity = {}
  /** What answers the prompt that the page shows in each conversation. */
  answers = new Map()
  approvals = fakeApprovals(this)
  /** Each preset, and whether it works. */
  presets = new Map(['standard', 'code'].map((name) => [name, true]))
  defaultPreset = 'standard'
  model = { provider: 'mock', model: 'blind' }
  /** The git worktree that each conversation created. */
  worktrees = new Map()
  /** For a log of an older format, the converted one and its place, which it takes once the log is opened to write. */
  conversions = new Map()
  jobListeners = new Set()

  constructor(ctx, home, project) {
    this.ctx = ctx
    this.project = project
    for (const change of ['added', 'removed']) {
      ctx.on(`api-session/${change}`, (row) => void this.steps.push(`row ${change} ${row.sessionId ?? row}`))
    }
    ctx.on('workspace/session-activity', async ({ sessionId }, next) => [
      ...(this.activity[sessionId] ?? []).map((kind) => ({ kind })),
      ...(await next()),
    ])
    for (const waterfall of ['approval/request', 'user-questions/request']) {
      ctx.on(waterfall, fakeAnswerer(this))
    }
    ctx.on('workspace/session-archived', ({ sessionId }) => {
      if (this.worktrees.has(sessionId)) rmSync(this.worktrees.get(sessionId), { recursive: true, force: true })
    })
    this.registry = new FakeRegistry(this, join(home, 'storages', 'workspace.json'))
    const table = { delete: async (id) => this.cache.delete(id) }
    this.services = {
      agents: { get: (id) => this.resident.get(id) },
      sessions: {
        get: (id) => this.resident.get(id)?.session,
        list: () => [...this.resident.values()].map((agent) => agent.session),
        flush: async ({ id }) => void this.steps.push(`flush ${id}`),
      },
      ...fakePromptServices(this),
      ...fakeSetupServices(this),
      dshHomePath: () => home,
      jobs: { events: { subscribe: (filter, listener) => this.#subscribeToJobs(filter, listener) } },
      sessionController: fakeController(this),
      sessionPersistence: Object.assign(new FakePersistence(this.logs), {
        open: async (id, access) => this.#open(id, access),
      }),
      sessionProjectionCache: {
        write: async (session) => void this.cache.set(session.id, 'live'),
        coldSnapshot: (header, inherited, events) => void this.cache.set(header.id, `${inherited} ${events.length}`),
      },
      storageDomain: { get: (domain) => (domain === 'session_projcache' ? { table: () => table } : undefined) },
      userQuestions: {},
      workspaceRegistry: this.registry,
    }
  }

  #subscribeToJobs({ owners }, listener) {
    if (owners === 'all') this.jobListeners.add(listener)
    return () => void this.jobListeners.delete(listener)
  }

  #open(id, access) {
    if (!this.logs.has(id)) throw named('SessionPersistenceNotFoundError', `session "${id}" not found`)
    if (access === 'write') {
      if (this.writers.has(id)) throw named('SessionAlreadyOwnedError', 'session/writer-held')
      this.writers.add(id)
      if (this.conversions.has(id)) renameSync(...this.conversions.get(id))
      this.conversions.delete(id)
    }
    return {
      header: this.logs.get(id),
      inheritedEventCount: 0,
      read: async () => ({ events: this.stored.get(id) ?? [{ type: 'turn/start' }, { type: 'turn/end' }] }),
      close: async () => void (access === 'write' && this.writers.delete(id)),
    }
  }

  /** Adds a cold conversation. */
  store(id, header) {
    this.logs.set(id, { id, version: 4, cwd: this.project, ...header })
  }

  /** Makes a conversation resident, under the effect that DSH's agent loop would own. */
  async resume(id, label = `agentLoop.lifecycle(${id})`) {
    const handle = this.#open(id, 'write')
    const session = fakeSession(handle.header, (...values) => this.ctx.emit('session/event', ...values))
    if (!this.queued.has(id)) this.queued.set(id, [])
    const inbox = fakeInbox(this.queued.get(id), (message) => this.steps.push(`cancel ${message}`))
    let maintenance
    const runMaintenance = (work) => {
      const agent = this.resident.get(id)
      if (agent.status !== 'idle' || agent.phase) throw new Error(`agent "${id}" already has active work`)
      this.steps.push('begin maintenance')
      agent.phase = { kind: 'maintenance', abort: new AbortController() }
      maintenance = (async () => work(agent.phase.abort.signal))().finally(() => {
        agent.phase = undefined
        this.steps.push('end maintenance')
      })
      return maintenance
    }
    const model = {
      current: () => last(this.resident.get(id).session, 'model/selection') ?? this.model,
      select: (choice) => this.resident.get(id).session.append('model/selection', choice),
    }
    const cancel = (cause, options) => {
      if (!options?.keepInbox) inbox.clear()
      this.resident.get(id).turn?.abort(cause)
    }
    this.resident.set(id, { id, session, status: 'idle', runMaintenance, model, inbox, cancel })
    const release = async () => {
      this.steps.push(`release ${id}`)
      inbox.clear()
      this.resident.get(id).phase?.abort.abort({ kind: 'disposed' })
      await maintenance?.catch(() => {})
      await handle.close()
      this.resident.delete(id)
      this.ctx.emit('session/disposed', session)
    }
    await this.ctx.plugin((loop) => void loop.effect(() => release, label))
  }

  append(id, type, data) {
    this.ctx.emit('session/event', this.resident.get(id).session, { type, time: Date.now(), data })
  }

  /** Calls a tool that asks the user. `this.asked` gives the answer that the tool gets. */
  ask(id, callId, name, waterfall, request) {
    this.append(id, 'tool/call', { callId, name })
    this.asked = this.ctx.waterfall(waterfall, { agent: this.resident.get(id), ...request }, async () => 'unavailable')
  }
}
