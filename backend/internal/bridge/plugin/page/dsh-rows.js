import { askForText } from './menus.js'
import { quietly } from './quietly.js'
import { words } from './words.js'

/** @import { Navigation } from './navigation.js' */
/** @import { Control, PageContext } from '../types/page.js' */

/** What DSH's own rows show and offer, for the list that takes their place. DSH's services do the work. */
export class DshRows {
  #ctx
  #navigation

  /**
   * @param {PageContext} ctx
   * @param {Navigation} navigation
   */
  constructor(ctx, navigation) {
    this.#ctx = ctx
    this.#navigation = navigation
  }

  /** The first generation has these in its rows. The second has a store, which later became a service. */
  get statuses() {
    return this.#ctx.get('uiSession.sessionStatus') ?? quietly(() => this.#ctx.get('uiSession')?.sessionStatus)
  }

  /** @param {string} id */
  status(id) {
    const row = this.#navigation.rows[id]
    const status = this.statuses?.getSnapshot().get(id)
    if (status?.pendingInteraction ?? row?.pendingInteraction) return 'waiting'
    if (status?.running ?? row?.running) return 'running'
    return (status?.completionUnread ?? row?.completed) ? 'finished' : 'idle'
  }

  /**
   * @param {string} id
   * @returns {Control[]}
   */
  menu(id) {
    const workspaces = this.#ctx.get('workspaces')
    // Only this one also leaves a conversation that it archives.
    const service = this.#ctx.get('uiWorkspace') ?? workspaces
    const isArchived = this.#navigation.archived.includes(id)
    const isPinned = workspaces?.list.getSnapshot().pinnedSessionIds?.includes(id)
    /** @type {(name: 'pin' | 'unpin' | 'archive' | 'unarchive') => Control[]} */
    const offered = (name) =>
      service?.[`${name}Session`] ? [dshItem(name, async () => service[`${name}Session`]?.(id))] : []
    /** @param {HTMLElement} item */
    const act = async (item) => {
      askForText(item, words().title, this.#navigation.rows[id]?.displayTitle ?? '', (title) => this.#rename(id, title))
      return true
    }
    return [
      ...(isArchived ? [] : offered(isPinned ? 'unpin' : 'pin')),
      { icon: 'edit', label: words().rename, act },
      dshItem('fork', () => this.#fork(id)),
      ...offered(isArchived ? 'unarchive' : 'archive'),
    ]
  }

  /**
   * @param {string} id
   * @param {string} title
   */
  async #rename(id, title) {
    const sessions = this.#ctx.get('sessions')
    const result = await (sessions?.using
      ? sessions.using(id, { source: 'workspaceOperation' }, ({ binding }) => binding.session.rename(title))
      : sessions?.binding(id)?.session.rename(title))
    if (!result?.ok) throw new Error(result?.error?.message ?? words().notDone)
  }

  /**
   * A fork is no favourite, so it is opened. Otherwise nothing would show of it.
   * @param {string} sessionId
   */
  async #fork(sessionId) {
    const id = await this.#ctx.get('sessions')?.fork({ sessionId, increaseTitle: true })
    if (id) await this.#navigation.execute({ kind: 'open', id })
  }
}

/**
 * @param {'pin' | 'unpin' | 'fork' | 'archive' | 'unarchive'} name
 * @param {() => Promise<unknown>} work
 * @returns {Control}
 */
function dshItem(name, work) {
  return { icon: name, label: words()[name], failure: words().notDone, act: () => work().then(() => true) }
}
