import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { named } from './errors.js'

const without = (ids, id) => ids.filter((other) => other !== id)

class FakeWorkspace {
  #dsh
  sessionIds = []

  constructor(dsh, id, path) {
    this.#dsh = dsh
    Object.assign(this, { id, path })
  }

  async attachSession(id) {
    if (this.#dsh.registry.headerOf(id)?.cwd !== this.path) throw new Error('its cwd is elsewhere')
    this.#dsh.steps.push(`attach ${id} ${this.id}`)
    this.sessionIds = [id, ...without(this.sessionIds, id)]
  }

  async detachSession(id) {
    this.#dsh.steps.push(`detach ${id} ${this.id}`)
    this.sessionIds = without(this.sessionIds, id)
  }

  async insertSessionBefore(id, before) {
    if (![id, before ?? id].every((one) => this.sessionIds.includes(one))) {
      throw named('WorkspaceMoveInvalidError', 'not a member')
    }
    if (before === id) return
    const rest = without(this.sessionIds, id)
    this.sessionIds = rest.toSpliced(before === undefined ? rest.length : rest.indexOf(before), 0, id)
  }
}

/** The workspace registry of DSH 0.2. `state`, `setState`, `enqueueOperation`, `headers` and `indexHeader` are private. */
export class FakeRegistry {
  #dsh
  #file
  #tail = Promise.resolve()
  state = { archivedSessionIds: [], pinnedSessionIds: [] }
  headers = new Map()

  /** Of a registry file that is there, only the two lists are kept current. */
  constructor(dsh, file) {
    this.#dsh = dsh
    this.#file = existsSync(file) && file
    if (this.#file) Object.assign(this.state, JSON.parse(readFileSync(file)).global)
    this.workspaces = [
      new FakeWorkspace(dsh, 'here', dsh.project),
      new FakeWorkspace(dsh, 'there', `${dsh.project}-elsewhere`),
    ]
  }

  get archivedSessionIds() {
    return this.state.archivedSessionIds
  }

  get pinnedSessionIds() {
    return this.state.pinnedSessionIds
  }

  list = () => [...this.workspaces]
  get = (id) => this.workspaces.find((workspace) => workspace.id === id)
  create = async (path, title) => (this.workspaces = [new FakeWorkspace(this.#dsh, title, path), ...this.workspaces])[0]
  delete = async (id) => void (this.workspaces = this.workspaces.filter((workspace) => workspace.id !== id))
  indexHeader = async (header) => void this.headers.set(header.id, header)

  /** A header that was read once is not read again. */
  headerOf(id) {
    if (!this.headers.has(id) && this.#dsh.logs.has(id)) this.headers.set(id, this.#dsh.logs.get(id))
    return this.headers.get(id)
  }

  enqueueOperation = (operation) => this.#enqueue(operation)
  setState = (state) => this.#write(state)

  #enqueue(operation) {
    const result = this.#tail.then(operation)
    this.#tail = result.catch(() => {})
    return result
  }

  async #write(state) {
    if (state.pinnedSessionIds.some((id) => state.archivedSessionIds.includes(id)))
      throw new Error('pinned and archived')
    if (this.#file) {
      writeFileSync(`${this.#file}.new`, JSON.stringify({ ...JSON.parse(readFileSync(this.#file)), global: state }))
      renameSync(`${this.#file}.new`, this.#file)
    }
    this.#dsh.ctx.emit('domain/changed', { domain: 'workspace', table: '', key: '', operation: 'put', value: state })
    this.state = state
  }

  #change(step, id, lists) {
    this.#dsh.steps.push(`${step} ${id}`)
    return this.#write({ ...this.state, ...lists })
  }

  #requireKnown(id) {
    if (!this.headerOf(id)) throw named('WorkspaceUnknownSessionError', `no session "${id}"`)
  }

  archiveSession = (sessionId) =>
    this.#enqueue(async () => {
      const { ctx } = this.#dsh
      if (this.archivedSessionIds.includes(sessionId)) return
      this.#requireKnown(sessionId)
      const activity = await ctx.waterfall('workspace/session-activity', { sessionId }, async () => [])
      if (activity.length > 0) throw named('WorkspaceActiveSessionError', 'it is active', { activity })
      await this.#change('archive', sessionId, {
        archivedSessionIds: [...this.archivedSessionIds, sessionId],
        pinnedSessionIds: without(this.pinnedSessionIds, sessionId),
      })
      await ctx.parallel('workspace/session-archived', { sessionId })
    })

  unarchiveSession = (id) =>
    this.#enqueue(() => this.#change('unarchive', id, { archivedSessionIds: without(this.archivedSessionIds, id) }))

  pinSession = (id) =>
    this.#enqueue(() => {
      if (this.archivedSessionIds.includes(id)) throw named('WorkspaceArchivedSessionPinError', 'it is archived')
      this.#requireKnown(id)
      return this.#change('pin', id, { pinnedSessionIds: [id, ...without(this.pinnedSessionIds, id)] })
    })

  unpinSession = (id) =>
    this.#enqueue(() => this.#change('unpin', id, { pinnedSessionIds: without(this.pinnedSessionIds, id) }))
}
