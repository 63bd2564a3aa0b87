import { drawIcon } from './icons.js'
import { quietly } from './quietly.js'

/** @import { Control, Seat } from '../types/page.js' */

const FAILURE_DURATION_MS = 5000
const SCREEN_MARGIN = 8

/**
 * Draws controls as plain elements, which serves both DSH's slots and the places that have none. All share a few
 * listeners, so that a long conversation has only the buttons to pay for.
 */
export class Painter {
  /** @type {WeakMap<Element, Seat>} */
  #seats = new WeakMap()
  /** @type {WeakMap<Element, Control>} */
  #controls = new WeakMap()
  #tip = Object.assign(document.createElement('div'), { className: 'dsh-keeper-tip' })
  #tipStaysUntil = 0

  /** @param {AbortSignal} signal */
  constructor(signal) {
    // Capturing comes before React, to which a click in a row means to open that row.
    const options = { capture: true, signal }
    document.addEventListener('click', (event) => void this.#press(event), options)
    for (const name of ['pointerover', 'focusin', 'focusout', 'scroll']) {
      document.addEventListener(name, (event) => this.#hint(event), options)
    }
    signal.addEventListener('abort', () => {
      this.#tip.remove()
      // A plugin that is loaded in this one's place must find the places free.
      for (const host of document.querySelectorAll('[data-dsh-keeper]')) {
        if (!this.#seats.has(host)) continue
        host.replaceChildren()
        host.removeAttribute('data-dsh-keeper')
        host.setAttribute('hidden', '')
      }
    })
  }

  /**
   * Has an element hold controls from now on.
   * @param {Seat} seat
   * @param {HTMLElement} host
   */
  seat(seat, host = document.createElement('span')) {
    host.dataset.dshKeeper = seat.place
    this.#seats.set(host, seat)
    this.#draw(host)
    return host
  }

  /** @param {ParentNode} within */
  redraw(within = document) {
    for (const host of within.querySelectorAll('[data-dsh-keeper]')) quietly(() => this.#draw(host))
  }

  /** @param {Element} host */
  #draw(host) {
    const seat = this.#seats.get(host)
    if (!seat) return
    const controls = seat.controls()
    while (host.children.length > controls.length) host.lastElementChild?.remove()
    for (const [at, control] of controls.entries()) {
      // A button is used again, so that it keeps the focus.
      const old = host.children[at]
      const tag = control.act ? 'button' : 'span'
      const element = old?.localName === tag ? old : document.createElement(tag)
      if (JSON.stringify(this.#controls.get(element)) !== JSON.stringify(control)) dress(element, control, seat)
      this.#controls.set(element, control)
      if (!old) host.append(element)
      else if (old !== element) old.replaceWith(element)
    }
  }

  /** @param {MouseEvent} event */
  async #press(event) {
    const button = event.target
    if (!(button instanceof HTMLElement)) return
    const { act, failure } = this.#controls.get(button) ?? {}
    const seat = button.parentElement && this.#seats.get(button.parentElement)
    if (!act || !seat) return
    if (seat.place !== 'menu') event.stopPropagation()
    // The first half of a double-click may have removed a row, and the second would then meet the next one's star.
    if (event.detail > 1) return
    const box = button.getBoundingClientRect()
    this.#tip.remove()
    if (await act(button, event).catch(() => false)) return
    this.#showTip(failure ?? '', box, 'alert')
    const until = (this.#tipStaysUntil = Date.now() + FAILURE_DURATION_MS)
    setTimeout(() => until === this.#tipStaysUntil && this.#tip.remove(), FAILURE_DURATION_MS)
  }

  /** @param {Event} event */
  #hint({ type, target }) {
    if (Date.now() < this.#tipStaysUntil) return
    const control = target instanceof Element && this.#controls.get(target)
    const isWanted = control && (type === 'pointerover' || (type === 'focusin' && target.matches(':focus-visible')))
    if (isWanted && control.label !== control.text)
      this.#showTip(control.label, target.getBoundingClientRect(), 'tooltip')
    else this.#tip.remove()
  }

  /**
   * @param {string} text
   * @param {DOMRect} box
   * @param {string} role
   */
  #showTip(text, box, role) {
    Object.assign(this.#tip, { textContent: text, role })
    document.body.append(this.#tip)
    placeBy(this.#tip, box, box.left + (box.width - this.#tip.offsetWidth) / 2)
  }
}

/**
 * Puts an element under a box or, where there is no room, over it.
 * @param {HTMLElement} element
 * @param {DOMRect} box
 * @param {number} left
 */
export function placeBy({ style, offsetWidth, offsetHeight }, box, left) {
  const fitsUnder = box.bottom + offsetHeight + 2 * SCREEN_MARGIN <= innerHeight
  const top = fitsUnder ? box.bottom + SCREEN_MARGIN : box.top - SCREEN_MARGIN - offsetHeight
  style.top = `${Math.max(SCREEN_MARGIN, top)}px`
  style.left = `${Math.max(SCREEN_MARGIN, Math.min(left, innerWidth - offsetWidth - SCREEN_MARGIN))}px`
}

/**
 * @param {Element} element
 * @param {Control} control
 * @param {Seat} seat
 */
function dress(element, { icon, label, text, isChecked, isCurrent, hasMenu, act }, { place, className }) {
  const itemRole = isChecked === undefined ? 'menuitem' : 'menuitemradio'
  const attributes = {
    class: className ?? `dsh-keeper-control dsh-keeper-in-${place}`,
    type: act && 'button',
    role: place === 'menu' ? itemRole : act || text ? undefined : 'img',
    'aria-label': label === text ? undefined : label,
    'aria-checked': isChecked,
    'aria-current': isCurrent || undefined,
    'aria-haspopup': hasMenu && 'menu',
  }
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined) element.removeAttribute(name)
    else element.setAttribute(name, String(value))
  }
  element.replaceChildren(...(icon ? [drawIcon(icon)] : []))
  if (text)
    element.append(Object.assign(document.createElement('bdi'), { className: 'dsh-keeper-text', textContent: text }))
  if (isChecked) element.append(drawIcon('check'))
}
