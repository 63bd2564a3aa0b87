/** @import { Command } from '../types/channel.js' */
/** @import { PageContext } from '../types/page.js' */

/** Moves between conversations, in either generation of DSH's page. */
export class Navigation {
  #ctx
  /** @type {{ id: string, for: string } | undefined} the conversation that it had to leave, and what it showed then */
  #left

  /** @param {PageContext} ctx */
  constructor(ctx) {
    this.#ctx = ctx
  }

  get #sessions() {
    const sessions = this.#ctx.get('sessions')
    if (!sessions) throw new Error('the page has no sessions service')
    return sessions
  }

  /** The id of the conversation on show, or nothing. */
  get showing() {
    const { current, byId } = this.#sessions.list.getSnapshot()
    return current ?? Object.values(byId).find((row) => row.retainedBy?.mainView)?.id ?? ''
  }

  get rows() {
    return this.#sessions.list.getSnapshot().byId
  }

  get archived() {
    return this.#ctx.get('workspaces')?.list.getSnapshot().archivedSessionIds ?? []
  }

  /**
   * Says that a conversation is listed and is no subagent's.
   * @param {string} id
   */
  isOwnConversation(id) {
    return this.#lists(id) && this.rows[id]?.origin !== 'subagent'
  }

  /** @param {() => void} listener */
  subscribeToArchive(listener) {
    return this.#ctx.get('workspaces')?.list.subscribe(listener)
  }

  /** @param {() => void} listener */
  subscribe(listener) {
    return this.#sessions.list.subscribe(listener)
  }

  /**
   * Carries out a command of the host's half, and says whether that worked.
   * @param {Command} command
   */
  async execute(command) {
    try {
      if (command.kind === 'open') await this.#open(command.id)
      else if (command.kind === 'leave') this.#leave(command.ids)
      else if (command.kind === 'return') await this.#return(command.ids)
      else if (command.always || command.ids.some((id) => this.#lists(id))) await this.#sessions.refresh?.()
      return true
    } catch {
      return false
    }
  }

  /** @param {string} id */
  #lists(id) {
    return Object.hasOwn(this.rows, id)
  }

  /** @param {string} id */
  async #open(id) {
    if (!this.#lists(id)) await this.#sessions.refresh?.()
    const workspace = this.#ctx.get('uiWorkspace')
    if (workspace) await workspace.openSession(id)
    else this.#sessions.open(id)
  }

  /** @param {string[]} ids */
  #leave(ids) {
    const sessions = this.#sessions
    const workspace = this.#ctx.get('uiWorkspace')
    const id = this.showing
    if (ids.includes(id)) {
      if (workspace?.clearMain) workspace.clearMain()
      else if (sessions.clear) sessions.clear()
      else this.#openAnother(ids)
      this.#left = { id, for: this.showing }
    }
    // The first generation keeps the last conversation that it showed, and would mark it unavailable until a reload.
    if (sessions.watched && ids.includes(sessions.watched)) sessions.watched = undefined
  }

  /** @param {string[]} ids */
  async #return(ids) {
    const left = this.#left
    if (!left || !ids.includes(left.id)) return
    this.#left = undefined
    if (!this.#lists(left.id)) await this.#sessions.refresh?.()
    if (this.#lists(left.id) && this.showing === left.for) await this.#open(left.id)
  }

  /** @param {string[]} ids */
  #openAnother(ids) {
    const { archived } = this
    const rows = Object.values(this.rows)
    const other = rows.find(({ id, origin }) => origin !== 'subagent' && !ids.includes(id) && !archived.includes(id))
    if (other) this.#ctx.get('uiWorkspace')?.openSession(other.id)
  }
}
