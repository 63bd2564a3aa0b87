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
  const menu = Object.assign(document.createElement('div'), { role: 'menu', ariaLabel: button.ariaLabel })
  menu.append(painter.seat({ place: 'menu', controls }))
  /** @type {HTMLElement[]} */
  const items = Array.from(menu.querySelectorAll(ITEMS))
  menu.onclick = () => menu.togglePopover(false)
  menu.onkeydown = (event) => {
    const at = items.findIndex((item) => item === document.activeElement)
    const to = { ArrowDown: (at + 1) % items.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key]
    if (to !== undefined) items.at(to)?.focus()
    else if (event.key === 'Tab' || event.key === 'Escape') menu.hidePopover()
    else return
    event.preventDefault()
    event.stopPropagation()
  }
  // The focus returns to where it was when the menu opened, and Safari gives none to a button that is clicked.
  button.focus()
  popUp(menu, button.getBoundingClientRect())
  items[0]?.focus()
}

/**
 * Shows a field under the row whose menu has this item. Enter saves, and the field stays to say why that failed.
 * @param {HTMLElement} item
 * @param {string} label
 * @param {string} value
 * @param {(text: string) => Promise<void>} save
 */
export function askForText(item, label, value, save) {
  const form = document.createElement('form')
  const field = Object.assign(document.createElement('input'), { ariaLabel: label, value, required: true })
  form.append(field)
  field.oninput = () => field.setCustomValidity('')
  form.onkeydown = (event) => event.stopPropagation()
  form.onsubmit = (event) => {
    event.preventDefault()
    save(field.value.trim()).then(
      () => form.isConnected && form.hidePopover(),
      (error) => (field.setCustomValidity(error.message), field.reportValidity()),
    )
  }
  const menu = /** @type {HTMLElement} */ (item.closest('[popover]'))
  // This gives the focus back to the menu's button, to which it returns from the field too.
  menu.hidePopover()
  popUp(form, (document.activeElement?.parentElement ?? document.body).getBoundingClientRect())
  field.focus()
  field.select()
}

/**
 * @param {HTMLElement} element
 * @param {DOMRect} box
 */
function popUp(element, box) {
  Object.assign(element, { className: 'dsh-keeper-popup', popover: 'auto' })
  element.addEventListener('toggle', () => element.matches(':popover-open') || element.remove())
  document.body.append(element)
  element.showPopover()
  placeBy(element, box, box.left)
}
