import { placeBy } from './painter.js'

/** @import { Painter } from './painter.js' */
/** @import { Control } from '../types/page.js' */

const ITEMS = '[role^="menuitem"]'

/**
 * Gives our items the measures of DSH's own in the same menu, and a line between the two.
 * @param {HTMLElement} host
 */
export function matchMenu(host) {
  const own = host.closest('[role="menu"]')?.querySelector(`${ITEMS}:not(.dsh-keeper-control)`)
  if (!own) return
  host.dataset.dshKeeperBeside = ''
  const style = getComputedStyle(own)
  for (const name of ['min-height', 'padding', 'border-radius', 'font-size', 'column-gap']) {
    host.style.setProperty(`--dsh-keeper-${name}`, style.getPropertyValue(name))
  }
}

/**
 * Adds items to an open menu of DSH's that has no slot.
 * @param {Painter} painter
 * @param {Element} menu
 * @param {() => Control[]} controls
 */
export function extendMenu(painter, menu, controls) {
  const opener = document.activeElement
  const host = painter.seat({ place: 'menu', controls })
  host.onclick = () => {
    // DSH closes a menu on a press outside it.
    document.body.dispatchEvent(new PointerEvent('pointerdown', { bubbles: true }))
    if (opener instanceof HTMLElement) opener.focus()
  }
  const list = menu.querySelector(':scope > [role="presentation"]:has([role="menuitem"])') ?? menu
  list.append(host)
  matchMenu(host)
  // DSH has placed the menu by its old height, and places it again on this.
  dispatchEvent(new Event('resize'))
}

/**
 * Opens a menu of our own under a button. The browser closes it on Escape and on a press outside.
 * @param {Painter} painter
 * @param {HTMLElement} button
 * @param {() => Control[]} controls
 */
export function openMenu(painter, button, controls) {
  const menu = document.createElement('div')
  Object.assign(menu, { className: 'dsh-keeper-popup', role: 'menu', popover: 'auto', ariaLabel: button.ariaLabel })
  menu.append(painter.seat({ place: 'menu', controls }))
  /** @type {HTMLElement[]} */
  const items = Array.from(menu.querySelectorAll(ITEMS))
  menu.onclick = () => menu.hidePopover()
  menu.addEventListener('toggle', () => menu.matches(':popover-open') || menu.remove())
  menu.onkeydown = (event) => {
    const at = items.findIndex((item) => item === document.activeElement)
    const to = { ArrowDown: (at + 1) % items.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key]
    if (to !== undefined) items.at(to)?.focus()
    else if (event.key === 'Tab' || event.key === 'Escape') menu.hidePopover()
    else return
    event.preventDefault()
    event.stopPropagation()
  }
  document.body.append(menu)
  // The focus returns to where it was when the menu opened, and Safari gives none to a button that is clicked.
  button.focus()
  menu.showPopover()
  const box = button.getBoundingClientRect()
  placeBy(menu, box, box.left)
  items[0]?.focus()
}
