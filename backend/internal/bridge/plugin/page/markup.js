import { SLOTS } from './controls.js'
import { extendMenu } from './menus.js'
import { quietly } from './quietly.js'

/** @import { Favorites } from './favorites.js' */
/** @import { Control, Parts } from '../types/page.js' */

const MESSAGE = '[data-chat-flow-kind="user"], [data-chat-flow-kind="steering"]'
const TURN = '[data-chat-flow-kind="turn-tail"]'
const SIDEBAR = '[data-slot="sidebar.workspaces"]'
const MESSAGE_KEY = '13:input-message'
const TURN_KEY = '9:turn-tail'
/** Without the delay, the browser would measure every row in every frame. */
const NEAR = { rootMargin: '800px', scrollMargin: '800px', delay: 250 }
/** The last rows that DSH adds get their buttons in the same frame. Later, a long page would be painted once more. */
const ROWS_AT_ONCE = 100
/** How many of React's components may lie between an element and the one that knows what it is for. */
const MAX_DEPTH = 16

/**
 * Puts controls where DSH has no slot. Each place is left alone unless it is just as expected.
 * @param {Parts} parts
 * @param {Favorites} favorites
 * @param {AbortSignal} unloaded
 */
export function followMarkup({ controls, navigation, painter }, favorites, unloaded) {
  /** @param {Element} row */
  const conversationOf = (row) =>
    row.closest('[data-conversation-session]')?.getAttribute('data-conversation-session') || navigation.showing
  /**
   * A slot may be declared after its place was drawn.
   * @param {string} slot
   * @param {() => Control[]} those
   */
  const unless = (slot, those) => () => (controls.slots.has(slot) ? [] : those())

  /** @param {Element} row */
  function message(row) {
    const key = keyOf(row)
    const bar = actionBarOf(row)
    const copy = bar?.querySelector('button')
    if (!bar || !copy || !key.startsWith(MESSAGE_KEY) || seatIn(bar, 'message')) return
    const own = () => controls.message(conversationOf(row), key.slice(MESSAGE_KEY.length), key)
    bar.append(painter.seat({ place: 'message', className: copy.className, controls: own }))
  }

  /** @param {Element} row */
  function turn(row) {
    const key = keyOf(row)
    if (!key.startsWith(TURN_KEY)) return
    const own = () => controls.turn(conversationOf(row), Number(key.slice(TURN_KEY.length)))
    const host = seatIn(row, 'turn') ?? painter.seat({ place: 'turn', controls: unless(SLOTS.turn, own) })
    // A turn that was stopped has no buttons, and another may get them later.
    const last = actionBarOf(row)?.querySelector(':scope > button:last-of-type')
    if (last && last.parentNode !== host.parentNode) last.after(host)
    else if (!host.parentNode) row.append(host)
  }

  /** @param {Element} row */
  function sidebarRow(row) {
    const actions = row.lastElementChild
    if (!row.closest(SIDEBAR) || !actions?.querySelector('button') || seatIn(row, 'marks')) return
    const id = /^session:(.+)/.exec(row.getAttribute('data-row-key') ?? '')?.[1] ?? propsAbove(row, 'onOpen')?.node?.id
    if (!id) return
    actions.before(painter.seat({ place: 'marks', controls: unless(SLOTS.marks, () => controls.marks(id)) }))
    if (!controls.slots.has(SLOTS.star))
      actions.append(painter.seat({ place: 'row', controls: () => controls.star(id) }))
  }

  /** @param {Element} menu */
  function openedMenu(menu) {
    if (seatIn(menu, 'menu')) return
    const id = !controls.slots.has(SLOTS.menu) && propsAbove(menu, 'onArchive')?.node?.id
    if (id) extendMenu(painter, menu, () => controls.menu(id))
    else if (propsAbove(menu, 'onGroupPick')) favorites.offerIn(menu)
  }

  /** @param {Element} row */
  const chatRow = (row) => quietly(() => (row.matches(TURN) ? turn(row) : message(row)))
  /** @type {Set<Element>} */
  const addedRows = new Set()

  // More buttons in every row would slow a long conversation, so an earlier row gets them as it comes near.
  const nearing = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting) continue
      nearing.unobserve(target)
      chatRow(target)
    }
  }, NEAR)

  /** @type {[string, (element: Element) => void][]} */
  const places = [
    [MESSAGE, (row) => addedRows.add(row)],
    [TURN, (row) => controls.slots.has(SLOTS.turn) || addedRows.add(row)],
    ['[role="treeitem"]', sidebarRow],
    ['[role="menu"]', openedMenu],
    ['[role="tree"]', (tree) => tree.closest(SIDEBAR) && favorites.cover(tree)],
  ]
  const anyPlace = places.map(([selector]) => selector).join()

  /** @param {Node[]} nodes */
  function lookAt(nodes) {
    for (const added of nodes) {
      if (!(added instanceof Element) || added.closest('[data-dsh-keeper]')) continue
      for (const element of [added.closest(anyPlace), ...added.querySelectorAll(anyPlace)]) {
        if (element) quietly(() => places.find(([selector]) => element.matches(selector))?.[1](element))
      }
    }
    const earlier = [...addedRows]
    addedRows.clear()
    earlier.splice(-ROWS_AT_ONCE).forEach(chatRow)
    for (const row of earlier) nearing.observe(row)
  }

  // Only what was added is looked at, so the work does not grow with the conversation.
  const observer = new MutationObserver((records) => lookAt(records.flatMap(({ addedNodes }) => [...addedNodes])))
  observer.observe(document.body, { childList: true, subtree: true })
  unloaded.addEventListener('abort', () => [observer, nearing].forEach((one) => one.disconnect()))
  lookAt([document.body])
}

/** @param {Element} row */
const keyOf = (row) => row.getAttribute('data-chat-node-key') ?? row.getAttribute('data-chat-flow-key') ?? ''

/** @param {Element} row */
const actionBarOf = (row) => row.querySelector('[data-clock], [data-time-hover-root] > :last-child:has(> button)')

/**
 * @param {Element} element
 * @param {string} place
 */
const seatIn = (element, place) => element.querySelector(`[data-dsh-keeper="${place}"]`)

/**
 * Gives the props of the component around an element that has this one. It reads React's private tree, because the
 * view options and the first generation's rows have neither a slot nor an attribute.
 * @param {Element} element
 * @param {string} name
 * @returns {{ node?: { id?: string } } | undefined}
 */
function propsAbove(element, name) {
  let fiber = Reflect.get(element, Object.keys(element).find((key) => key.startsWith('__reactFiber$')) ?? '')
  for (let depth = 0; fiber && depth < MAX_DEPTH; depth++, fiber = fiber.return) {
    if (fiber.memoizedProps?.[name]) return fiber.memoizedProps
  }
  return undefined
}
