export const MINUTE = 60_000
export const HOUR = 60 * MINUTE
export const DAY = 24 * HOUR

/** False when the idle time is unknown. */
export function isIdleOver(idleSince: number | null | undefined, hours: number, now: number): boolean {
  return idleSince != null && now - idleSince > hours * HOUR
}
