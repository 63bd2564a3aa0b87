export const recentDays = [7, 30, 90, 365]

/** The last so many days, today included; any time; or from one local date to another, either of which may be empty. */
export type Period = number | 'any' | { from: string; to: string }

function startOfDay(time: number, daysLater: number): number {
  const day = new Date(time)
  return new Date(day.getFullYear(), day.getMonth(), day.getDate() + daysLater).getTime()
}

/** With no time of day, a date would be read as UTC. */
export const timeOfDate = (date: string) => new Date(`${date}T00:00`).getTime()

/** A bound of 0 means no limit. */
export function boundsOf(period: Period, now: number): { since: number; until: number } {
  if (period === 'any') return { since: 0, until: 0 }
  if (typeof period === 'number') return { since: startOfDay(now, 1 - period), until: 0 }
  return { since: timeOfDate(period.from) || 0, until: startOfDay(timeOfDate(period.to), 1) || 0 }
}
