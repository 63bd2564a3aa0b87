// These keep the focus in themselves, and hand it back when they close.
const OVERLAYS = '.modal, .menu, .popover'
const LISTS = '[role$="grid"], [role="region"][tabindex]'
const CONTROLS = ':is(button, input, select, textarea, summary):not([tabindex="-1"]), [tabindex="0"]'

const isDrawn = (element: Element) => element.getClientRects().length > 0

function takesFocus(element: HTMLElement) {
  // A control that was just hidden still counts as the active one.
  if (!isDrawn(element)) return false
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
  // The control and then its ancestors, which it cannot name once it is removed.
  let trail: HTMLElement[] = []
  let frame = 0

  function check() {
    const [control, ...ancestors] = trail
    if (!control || isDrawn(control) || document.querySelector(OVERLAYS)) return
    trail = []
    focusNear(ancestors)
  }

  document.addEventListener('focusin', (event) => {
    const path = event.composedPath().filter((step) => step instanceof HTMLElement)
    if (!path[0]?.closest(OVERLAYS)) trail = path
  })
  // A click on plain text gives the focus up on purpose.
  document.addEventListener('pointerdown', ({ target }) => {
    if (!document.querySelector(OVERLAYS) && !trail[0]?.contains(target as Node)) trail = []
  })
  // It waits a frame, so that whoever knows a better place goes first.
  new MutationObserver(() => {
    cancelAnimationFrame(frame)
    frame = requestAnimationFrame(check)
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ['style'] })
}
