/** Where DSH cuts a title. */
export const MAX_TITLE_BYTES = 80

/** Gives a typed title on one line, and as much of that as DSH keeps. */
export function keptOfTitle(typed: string) {
  const whole = typed.replace(/\s+/g, ' ').trim()
  const { read } = new TextEncoder().encodeInto(whole, new Uint8Array(MAX_TITLE_BYTES))
  return { whole, kept: whole.slice(0, read).trimEnd() }
}
