/**
 * For a Tab that is about to enter the list. Entries are drawn a little beyond its edges, and their controls would
 * come first and scroll it away, so this one key press skips them.
 */
export function tabIntoView(list: HTMLElement) {
  const edges = list.getBoundingClientRect()
  const unseen = [...list.querySelectorAll<HTMLElement>('button, textarea, [tabindex]')].filter((control) => {
    const { top, bottom } = control.getBoundingClientRect()
    return bottom <= edges.top || top >= edges.bottom
  })
  for (const control of unseen) control.inert = true
  setTimeout(() => unseen.forEach((control) => (control.inert = false)))
}
