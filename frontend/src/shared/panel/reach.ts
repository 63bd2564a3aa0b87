import type { Reason } from '../backend/types'
import type { Row } from '../table/row'
import { explain, joinSentences, t } from '../wording/i18n'

/** What a button would do to the ticked rows. Its count and its size come from here, never from the ticks. */
export interface Reach<R extends Row = Row> {
  /** The rows that it would change. */
  rows: R[]
  ticked: number
  /** Says how many ticked rows it would leave alone, and why. Empty if there are none. */
  leftAlone: string
  /** Why the button is disabled. */
  disabledBecause: string | false
}

/** `refusal` gives what the backend's guards say of a row. A limit takes the first rows that they let pass. */
export function reachOf<R extends Row>(
  ticked: R[],
  refusal: (row: R) => Reason | null | undefined,
  limit = Infinity,
): Reach<R> {
  const allowed: R[] = []
  // One sentence for each kind of reason, however many rows it is about.
  const kinds = new Map<string, { reason: Reason; count: number }>()
  for (const row of ticked) {
    const reason = refusal(row)
    if (reason) kinds.set(reason.code, { reason, count: (kinds.get(reason.code)?.count ?? 0) + 1 })
    else allowed.push(row)
  }
  const rows = allowed.slice(0, limit)
  const leftAlone = joinSentences([
    ...[...kinds.values()].map(({ reason, count }) => t('common.leftAlone', { rows: count, why: explain(reason) })),
    rows.length < allowed.length && t('common.limited', { limit }),
  ])
  return {
    rows,
    ticked: ticked.length,
    leftAlone,
    disabledBecause: rows.length === 0 && (leftAlone || t('common.tickFirst')),
  }
}
