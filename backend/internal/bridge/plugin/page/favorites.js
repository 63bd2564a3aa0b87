import { extendMenu } from './menus.js'
import { quietly } from './quietly.js'
import { words } from './words.js'

/** @import { DshRows } from './dsh-rows.js' */
/** @import { Control, Parts, Row } from '../types/page.js' */
/** @typedef {'unarchived' | 'archived'} Filter */

/** @type {Filter[]} */
const FILTERS = ['unarchived', 'archived']
const FILTER_KEY = 'dsh-keeper.favorites'

/**
 * The favourites filter, as a list in the place of DSH's. Hiding DSH's other rows would lose favourites: it draws
 * only the first few of a workspace, and in the first generation none that is archived.
 */
export class Favorites {
  #parts
  #dshRows
  /** @type {(() => void) | undefined} */
  #leaveStatuses
  #list = Object.assign(document.createElement('nav'), { className: 'dsh-keeper-favorites' })
  /** @type {Filter | undefined} */
  #filter
  /** @type {Element | undefined} */
  #tree
  /** @type {Map<string, HTMLElement>} */
  #rows = new Map()
  #heading
  #nothing = document.createElement('p')

  /**
   * @param {Parts} parts
   * @param {DshRows} dshRows
   * @param {AbortSignal} unloaded
   */
  constructor(parts, dshRows, unloaded) {
    this.#parts = parts
    this.#dshRows = dshRows
    quietly(() => (this.#filter = FILTERS.find((name) => name === localStorage.getItem(FILTER_KEY))))
    this.#heading = parts.painter.seat({ place: 'favorites', controls: () => this.#headingControls() })
    const draw = () => quietly(() => this.#draw())
    const ends = [
      parts.link.subscribe(draw),
      parts.navigation.subscribe(draw),
      parts.navigation.subscribeToArchive(draw),
    ]
    unloaded.addEventListener('abort', () => {
      for (const end of [...ends, this.#leaveStatuses]) end?.()
      this.#list.remove()
    })
  }

  /**
   * Adds the filters to DSH's view options. Choosing one of DSH's own shows its list again.
   * @param {Element} menu
   */
  offerIn(menu) {
    /** @type {(filter: Filter) => Control} */
    const item = (filter) => ({
      icon: menu.querySelector('[role="menuitem"] > span > svg') ? 'star' : undefined,
      label: words()[filter],
      text: words()[filter],
      isChecked: filter === this.#filter,
      act: async () => this.#choose(filter === this.#filter ? undefined : filter),
    })
    menu.addEventListener('click', ({ target }) => {
      if (target instanceof Element && target.closest('[role="menuitem"]') && this.#filter) this.#choose(undefined)
    })
    extendMenu(this.#parts.painter, menu, () => (this.#parts.controls.offers('filter') ? FILTERS.map(item) : []))
  }

  /**
   * Takes note of DSH's list. The results of a search are one too, and stay in view.
   * @param {Element} tree
   */
  cover(tree) {
    if (tree === this.#tree) return
    const isSearch = tree.closest('[data-slot="sidebar.workspaces"]')?.querySelector('input')?.value.trim()
    this.#tree = isSearch ? undefined : tree
    this.#draw()
  }

  /** @param {Filter | undefined} filter */
  #choose(filter) {
    this.#filter = filter
    quietly(() => localStorage.setItem(FILTER_KEY, filter ?? ''))
    this.#draw()
    return true
  }

  #draw() {
    const { controls, navigation, painter } = this.#parts
    if (!this.#filter || !this.#tree?.isConnected || !controls.offers('filter')) return this.#list.remove()
    // That store may come later than this plugin.
    this.#leaveStatuses ??= this.#dshRows.statuses?.subscribe(() => quietly(() => this.#draw()))
    const archived = new Set(navigation.archived)
    const wanted = Object.values(navigation.rows)
      .filter(({ id, origin, blank }) => origin !== 'subagent' && !blank && controls.isFavorite(id))
      .filter(({ id }) => archived.has(id) === (this.#filter === 'archived'))
      .sort((a, b) => (b.updatedAt ?? 0) - (a.updatedAt ?? 0))
    const rowOf = (/** @type {Row} */ { id }) =>
      this.#rows.get(id) ?? painter.seat({ place: 'favorites', controls: () => this.#rowControls(id) })
    this.#rows = new Map(wanted.map((row) => [row.id, rowOf(row)]))
    this.#list.ariaLabel = words()[this.#filter]
    this.#nothing.textContent = words().noFavorites
    const children = [this.#heading, ...(wanted.length > 0 ? this.#rows.values() : [this.#nothing])]
    // An element that is put in again loses the focus, so only those that have moved are.
    for (const child of [...this.#list.children]) if (!children.some((kept) => kept === child)) child.remove()
    for (const [at, child] of children.entries()) {
      if (this.#list.children[at] !== child) this.#list.insertBefore(child, this.#list.children[at] ?? null)
    }
    if (this.#list.parentElement !== this.#tree.parentElement) this.#tree.before(this.#list)
    painter.redraw(this.#list)
  }

  /** @returns {Control[]} */
  #headingControls() {
    const text = words()[this.#filter ?? 'unarchived']
    return [
      { label: text, text },
      { icon: 'close', label: words().showAll, act: async () => this.#choose(undefined) },
    ]
  }

  /**
   * DSH does not open an archived conversation, so Keeper does.
   * @param {string} id
   * @returns {Control[]}
   */
  #rowControls(id) {
    const { controls, navigation } = this.#parts
    const text = navigation.rows[id]?.displayTitle || id
    const inDSH = { act: () => navigation.execute({ kind: 'open', id }) }
    const opening = this.#filter === 'archived' ? controls.inKeeper(id)[0] : inDSH
    const icon = this.#dshRows.status(id)
    const label = icon === 'idle' ? text : words()[icon](text)
    return [
      { ...opening, icon, label, text, isCurrent: id === navigation.showing },
      ...controls.lockMark(id),
      ...controls.star(id),
      controls.menuButton(id, () => this.#dshRows.menu(id)),
    ]
  }
}
