import { openMenu } from './menus.js'
import { words } from './words.js'

/** @import { IconName } from './icons.js' */
/** @import { Link } from './link.js' */
/** @import { Navigation } from './navigation.js' */
/** @import { Painter } from './painter.js' */
/** @import { Launch, Mark, Panel } from '../types/channel.js' */
/** @import { Control } from '../types/page.js' */

export const SLOTS = {
  header: 'conversation.session.header.actions',
  foot: 'sidebar.footer.action',
  menu: 'sidebar.workspaces.session.menu.item',
  star: 'sidebar.workspaces.session.row.action',
  marks: 'sidebar.session.row.trailing',
  turn: 'conversation.chat.turnTail',
}

/**
 * What each community plugin puts in DSH's page. Outside the sidebar's foot, they need DSH 0.2 to do it.
 * @type {Record<string, string[]>}
 */
const OF_PLUGINS = {
  'dsh-archive-favorites-forge': ['message', 'star', 'copy', 'handover', 'delete', 'filter'],
  'dsh-session-tools': ['lock', 'move', 'delete', 'bin'],
  '@local/session-manager': ['delete-archived', 'bell', 'tidy'],
}
const AT_FOOT = ['bin', 'bell', 'tidy']
/**
 * The plugins had these panels in DSH's Settings and at the sidebar's foot.
 * @type {[Panel, IconName][]}
 */
const TIDYING = [
  ['start', 'keeper'],
  ['archive', 'archive'],
  ['delete', 'delete'],
  ['snapshots', 'undo'],
  ['cache', 'tidy'],
  ['favorites', 'star'],
  ['autoarchive', 'clock'],
  ['settings', 'settings'],
]

/** Says which controls belong in each place. None confirms a change: it sets a mark, or has Keeper show its dialog. */
export class Controls {
  /** The names of the SLOTS that this DSH has. */
  slots = /** @type {Set<string>} */ (new Set())
  #link
  #navigation
  #painter
  /** @type {Map<string, { isOn: boolean }>} the stars that are shown ahead of Keeper's answer */
  #starring = new Map()

  /**
   * @param {Link} link
   * @param {Navigation} navigation
   * @param {Painter} painter
   */
  constructor(link, navigation, painter) {
    this.#link = link
    this.#navigation = navigation
    this.#painter = painter
  }

  /**
   * Says whether Keeper can be started from this page, and no other plugin has this control.
   * @param {string} name
   */
  offers(name) {
    const state = this.#link.state
    if (!state?.canLaunch) return false
    const canBeDoubled = AT_FOOT.includes(name) || this.slots.has(SLOTS.menu)
    return !canBeDoubled || !state.plugins.some((plugin) => OF_PLUGINS[plugin]?.includes(name))
  }

  /** @param {string} id */
  isFavorite(id) {
    return this.#starring.get(id)?.isOn ?? isAmong(this.#link.state?.favorites, id)
  }

  /**
   * @param {string} id
   * @param {string} message
   * @param {string} key its row's
   */
  message(id, message, key) {
    if (!this.offers('message') || !this.#navigation.isOwnConversation(id)) return []
    const isRewound = id === this.#navigation.showing && this.#link.rewoundRows.has(key)
    /** @type {('undo' | 'edit' | 'withdraw')[]} */
    const actions = isRewound ? ['undo', 'edit'] : ['undo', 'edit', 'withdraw']
    return actions.map((action) => this.#opening(action, words()[action], { action, id, message }))
  }

  /**
   * @param {string} id
   * @param {number} turn
   */
  turn(id, turn) {
    const files = this.#link.changedFiles(id, turn)
    if (!files || !this.offers('changes')) return []
    return [worded(this.#opening('changes', words().changed(files), { action: 'changes', id, turn }))]
  }

  /**
   * @param {string} id
   * @returns {Control[]}
   */
  lockMark(id) {
    return this.offers('lock') && isAmong(this.#link.state?.locked, id)
      ? [{ icon: 'lock', label: words().isLocked }]
      : []
  }

  /**
   * @param {string} id
   * @returns {Control[]}
   */
  marks(id) {
    /** @type {Control} */
    const star = { icon: 'starred', label: words().isFavorite }
    return [...(this.offers('star') && this.isFavorite(id) ? [star] : []), ...this.lockMark(id)]
  }

  /**
   * @param {string} id
   * @returns {Control[]}
   */
  star(id) {
    if (!this.offers('star')) return []
    const isOn = this.isFavorite(id)
    const action = isOn ? 'unfavorite' : 'favorite'
    const act = async () => {
      const shown = { isOn: !isOn }
      this.#starring.set(id, shown)
      this.#link.notify()
      return this.#link.mark(action, id).finally(() => {
        if (this.#starring.get(id) === shown) this.#starring.delete(id)
        this.#link.notify()
      })
    }
    return [{ ...this.#marking(isOn ? 'starred' : 'star', action, id), act }]
  }

  /** @param {string} id */
  menu(id) {
    if (!this.#link.state) return []
    const locking = isAmong(this.#link.state.locked, id)
      ? this.#opening('unlock', words().unlock, { action: 'unlock', id })
      : this.#marking('lock', 'lock', id)
    const mayDelete = !this.#navigation.archived.includes(id) || this.offers('delete-archived')
    /** @param {'handover' | 'move' | 'export' | 'delete'} action */
    const asking = (action) => (this.offers(action) ? [this.#opening(action, words()[action], { action, id })] : [])
    const copies = [
      copying(words().copyId, async () => id),
      copying(words().copyPath, () => this.#link.call('log-path', { id })),
    ]
    return [
      ...this.star(id),
      ...(this.offers('lock') ? [locking] : []),
      ...(this.offers('copy') || !this.#link.state.canLaunch ? copies : []),
      ...this.inKeeper(id),
      ...asking('handover'),
      ...asking('move'),
      ...asking('export'),
      ...(mayDelete ? asking('delete') : []),
    ].map(worded)
  }

  /**
   * @param {string} id
   * @param {() => Control[]} before the items above Keeper's
   * @returns {Control}
   */
  menuButton(id, before = () => []) {
    return this.#withMenu('more', words().more, () => [...before().map(worded), ...this.menu(id)])
  }

  /** @param {string} id */
  inKeeper(id) {
    return this.offers('open') ? [this.#opening('keeper', words().open, { action: 'open', id })] : []
  }

  /**
   * Where rows have no slot for their menu, their controls are here too. No key reaches such a row.
   * @param {string} id
   */
  header(id) {
    const open = this.inKeeper(id).map(worded)
    if (open.length === 0 || this.slots.has(SLOTS.menu) || !this.#navigation.isOwnConversation(id)) return open
    return [...open, ...this.star(id), this.menuButton(id), ...this.lockMark(id)]
  }

  /** @param {boolean} isWide */
  foot(isWide) {
    const { binEntries = 0, muted = false } = this.#link.state ?? {}
    const keeper = this.#opening('keeper', words().keeper, { action: 'window' })
    const bin = this.#opening('delete', words().binOf(binEntries), { action: 'bin' })
    return [
      ...(this.offers('window') ? [{ ...keeper, text: isWide ? 'Keeper' : '' }] : []),
      ...(this.offers('bin') ? [{ ...bin, text: isWide ? `${words().bin} ${binEntries || ''}`.trim() : '' }] : []),
      ...(this.offers('tidy') ? [this.#broom()] : []),
      ...(this.offers('bell') ? [this.#bell(muted)] : []),
    ]
  }

  #broom() {
    const items = () =>
      TIDYING.map(([panel, icon]) => worded(this.#opening(icon, words().panels[panel], { action: 'panel', panel })))
    return this.#withMenu('tidy', words().tidy, items)
  }

  /**
   * With Shift it sends a test alert.
   * @param {boolean} isMuted
   * @returns {Control}
   */
  #bell(isMuted) {
    const action = isMuted ? 'unmute' : 'mute'
    return {
      ...this.#marking(isMuted ? 'muted' : 'bell', action),
      act: (_, { shiftKey }) =>
        shiftKey ? this.#link.call('launch', { action: 'test-alert' }) : this.#link.mark(action),
    }
  }

  /**
   * @param {IconName} icon
   * @param {string} label
   * @param {() => Control[]} items
   * @returns {Control}
   */
  #withMenu(icon, label, items) {
    return { icon, label, hasMenu: true, act: async (button) => (openMenu(this.#painter, button, items), true) }
  }

  /**
   * @param {IconName} icon
   * @param {string} label
   * @param {Launch} launch
   * @returns {Control}
   */
  #opening(icon, label, launch) {
    return { icon, label, failure: words().notStarted, act: () => this.#link.call('launch', launch) }
  }

  /**
   * @param {IconName} icon
   * @param {Mark} action
   * @param {string} [id]
   * @returns {Control}
   */
  #marking(icon, action, id) {
    return { icon, label: words()[action], failure: words().notSaved, act: () => this.#link.mark(action, id) }
  }
}

/**
 * @param {Control} control
 * @returns {Control}
 */
const worded = (control) => ({ ...control, text: control.label })

/**
 * Some plugins store an id without the prefix that DSH gives it.
 * @param {string[] | undefined} ids
 * @param {string} id
 */
const isAmong = (ids = [], id) => ids.includes(id) || ids.includes(id.replace(/^session-/, ''))

/**
 * @param {string} label
 * @param {() => Promise<string>} textOf
 * @returns {Control}
 */
function copying(label, textOf) {
  const act = async () => {
    const text = await textOf()
    if (text) await navigator.clipboard.writeText(text)
    return text !== ''
  }
  return { icon: 'copy', label, failure: words().notCopied, act }
}
