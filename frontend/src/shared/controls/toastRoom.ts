import { createStore } from '../store'

/** The height of the shown panel's footer, which messages stand on. */
export const footerHeight = createStore(0)

/** Reports an element's height for as long as it is shown, and then 0. Gives what a ref's callback returns. */
function watchHeight(element: HTMLElement, report: (height: number) => void) {
  const observer = new ResizeObserver(() => report(element.offsetHeight))
  observer.observe(element, { box: 'border-box' })
  return () => {
    observer.disconnect()
    report(0)
  }
}

/** A ref for a footer. One in a dialog or a popover is no place for messages. */
export function standToastsOn(footer: HTMLElement | null) {
  if (footer?.matches('main > .panel > *')) return watchHeight(footer, footerHeight.set)
}

/** A ref for the messages. It has the panels leave room for them. */
export function makeRoomFor(strip: HTMLElement | null) {
  if (!strip) return
  return watchHeight(strip, (height) => {
    const { style } = document.documentElement
    if (height > 0) style.setProperty('--toasts-height', `${height}px`)
    else style.removeProperty('--toasts-height')
  })
}
