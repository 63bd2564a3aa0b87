import { t } from 'i18next'
import type { Reason } from '../backend/types'
import type { Row } from '../table/row'
import { explain, joinSentences } from '../wording/i18n'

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
  const refusals = ticked.map(refusal)
  const allowed = ticked.filter((_, place) => !refusals[place])
  const reasons = refusals.filter((reason) => !!reason)
  const rows = allowed.slice(0, limit)
  // One sentence for each kind, however many rows it is about.
  const kinds = new Map(reasons.map((reason) => [reason.code, reason]))
  const leftAlone = joinSentences([
    reasons.length > 0 && t('common.leftAlone', { count: reasons.length }),
    ...[...kinds.values()].map(explain),
    rows.length < allowed.length && t('common.limited', { limit }),
  ])
  return {
    rows,
    ticked: ticked.length,
    leftAlone,
    disabledBecause: rows.length === 0 && (leftAlone || t('common.tickFirst')),
  }
}
