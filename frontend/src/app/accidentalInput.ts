const CONTROLS = 'button, input, select, textarea, a, summary, [role="row"], [role="menuitem"]'
/** These act on a click, and a second one would undo that or do it to what has taken its place. */
const ACTIONS = '.button, .icon-button'
const COMMITTING = '.button:is(.primary, .danger)'
const REFUSED_NUMBER = '.number [aria-invalid="true"]'

function controlAt({ target }: Event) {
  return target instanceof Element ? (target.closest('label') ?? target.closest(CONTROLS)) : null
}

/** WebKit ends a composition before the key that ends it, and then tells only by the code. */
const isForInputMethod = (event: KeyboardEvent) => event.isComposing || event.keyCode === 229

function swallow(event: Event) {
  event.preventDefault()
  event.stopPropagation()
}

/** Drops the clicks and keys that would act on something other than what the user saw. */
export function ignoreAccidentalInput() {
  const listen = <Name extends keyof WindowEventMap>(name: Name, listener: (event: WindowEventMap[Name]) => void) =>
    window.addEventListener(name, listener, { capture: true })
  const isBlocked = (event: Event) =>
    controlAt(event)?.matches(COMMITTING) && document.activeElement?.matches(REFUSED_NUMBER)

  // The first half of a double-click may remove a row, close a menu or change a dialog's page.
  let first: Element | null = null
  listen('click', (event) => {
    const control = controlAt(event)
    if (event.detail === 1) first = control
    const isRepeat = event.detail > 1 && (control !== first || control?.matches(ACTIONS))
    if (isRepeat || isBlocked(event)) swallow(event)
  })

  // The focus stays in the field, with its error. Leaving would drop the entry, and the button use the old one.
  listen('mousedown', (event) => isBlocked(event) && event.preventDefault())

  // Enter, Escape and the arrows also pick or drop a Chinese word. No handler of the page gets such a key, and the input
  // method still does.
  listen('keydown', (event) => isForInputMethod(event) && event.stopImmediatePropagation())

  // When a control goes, the focus passes to a neighbour, which a key that is still held would press too.
  listen('keydown', (event) => {
    const { key, repeat, target } = event
    const isTyped = target instanceof HTMLTextAreaElement || (key === ' ' && target instanceof HTMLInputElement)
    if (repeat && (key === 'Enter' || key === ' ') && !isTyped) swallow(event)
  })
}
