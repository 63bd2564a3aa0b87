import type { UsageGroup } from '../../shared/backend/types'
import { timeOfDate } from '../../shared/indexed/period'
import { formatCount, formatDay, formatMoney, formatMonth, formatShare, NO_VALUE } from '../../shared/wording/format'
import { t } from '../../shared/wording/i18n'

export const tokenKinds = ['inputTokens', 'outputTokens', 'cacheReadTokens', 'cacheWriteTokens'] as const
export const figureNames = [...tokenKinds, 'cacheHitRate', 'cost'] as const

type Figures = Pick<UsageGroup, (typeof figureNames)[number] | 'unpriced'>

export const allTokens = (figures: Figures) => tokenKinds.reduce((sum, kind) => sum + figures[kind], 0)

export const isOverTime = (by: string) => by === 'day' || by === 'month'

/** A key is a day or a month. */
export const nameOfPeriod = (key: string) =>
  key.length > '2026-12'.length ? formatDay(timeOfDate(key)) : formatMonth(timeOfDate(`${key}-01`))

/** The top of a scale: a round number whose half is round too. */
export function roundUp(most: number): number {
  const unit = 10 ** Math.floor(Math.log10(Math.max(most, 10)))
  return [1, 2, 3, 4, 6, 8, 10].find((step) => step * unit >= most)! * unit
}

export const figureLabel = (name: (typeof figureNames)[number], currency: string) =>
  name === 'cost' && currency ? t('usage.costIn', { currency }) : t(`usage.figures.${name}`)

export function formatFigure(figures: Figures, name: (typeof figureNames)[number]): string {
  const value = figures[name]
  if (value == null) return NO_VALUE
  if (name === 'cost') return formatMoney(value) + (figures.unpriced ? '+' : '')
  return name === 'cacheHitRate' ? formatShare(value) : formatCount(value)
}
