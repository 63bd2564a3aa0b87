import { totalBytes } from '../table/row'
import type { Ticks } from '../table/ticks'
import { formatBytes } from '../wording/format'
import { t } from '../wording/i18n'

/** The values for a sentence such as "38 conversations, 212 MB". */
export const amountOf = (rows: { bytes?: number }[]) => ({ count: rows.length, size: formatBytes(totalBytes(rows)) })

/** Why a button that works on the ticked rows is disabled. */
export const needsTicks = (ticks: Ticks) => ticks.rows.length === 0 && t('common.tickFirst')
