// These keep the focus in themselves, and hand it back when they close.
const OVERLAYS = '.modal, .menu, .popover'
const LISTS = '[role$="grid"], [role="region"][tabindex]'
const CONTROLS = ':is(button, input, select, textarea, summary):not([tabindex="-1"]), [tabindex="0"]'

const isDrawn = (element: Element) => element.getClientRects().length > 0

function isInSight(element: Element) {
  const { left, top, width, height } = element.getBoundingClientRect()
  return document.elementsFromPoint(left + width / 2, top + height / 2).includes(element)
}

function takesFocus(element: HTMLElement) {
  if (!isInSight(element)) return false
  element.focus({ preventScroll: true })
  return document.activeElement === element
}

/** Tries the list that held the control, and then what is left around it, nearest first. */
function focusNear(ancestors: HTMLElement[]) {
  if (ancestors.some((ancestor) => ancestor.matches(LISTS) && takesFocus(ancestor))) return
  const main = document.querySelector('main')
  if (!main) return
  const places = [...ancestors.filter((ancestor) => main.contains(ancestor)), main]
  places.some((place) =>
    [LISTS, CONTROLS].some((kind) => [...place.querySelectorAll<HTMLElement>(kind)].some(takesFocus)),
  )
}

/** When the focused control is removed or hidden, the focus goes to a neighbour instead of nowhere. */
export function keepFocus() {
  // Remember the control's ancestors now, because they cannot be found once it is removed.
  let trail: HTMLElement[] = []
  let frame = 0

  function check() {
    const [control, ...ancestors] = trail
    if (control && !isDrawn(control) && !document.querySelector(OVERLAYS)) focusNear(ancestors)
  }

  document.addEventListener('focusin', (event) => {
    const path = event.composedPath().filter((step) => step instanceof HTMLElement)
    if (!path[0]?.closest(OVERLAYS)) trail = path
  })
  // A click on plain text gives the focus up on purpose.
  document.addEventListener('pointerdown', ({ target }) => {
    if (!document.querySelector(OVERLAYS) && !trail[0]?.contains(target as Node)) trail = []
  })
  // Wait a frame, so that a component can set the focus itself first.
  new MutationObserver(() => {
    cancelAnimationFrame(frame)
    frame = requestAnimationFrame(check)
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ['style'] })
}

/**
 * WebKit starts Tab from the very node that was clicked. Going back from a button's label it finds that button, which
 * has the focus already, and stays there for good. Focusing it anew makes the button the start.
 */
export function fixWebKitShiftTab() {
  let clicked: Node | null = null
  document.addEventListener('pointerdown', ({ target }) => (clicked = target as Node))
  document.addEventListener(
    'keydown',
    ({ code, shiftKey, target }) => {
      // On Linux the key of Shift+Tab is "Unidentified".
      if (code !== 'Tab') return
      if (shiftKey && target instanceof HTMLElement && target.contains(clicked)) {
        target.blur()
        target.focus({ preventScroll: true })
      }
      clicked = null
    },
    { capture: true },
  )
}
