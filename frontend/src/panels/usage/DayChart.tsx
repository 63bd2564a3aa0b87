import { useTranslation } from 'react-i18next'
import type { UsageGroup } from '../../shared/backend/types'
import { timeOfDate } from '../../shared/indexed/period'
import { DAY } from '../../shared/time'
import { formatBriefly, formatCount, formatDay } from '../../shared/wording/format'
import { allTokens, roundUp, tokenKinds } from './figures'

const MOST_DAYS = 366

// Parsed as UTC, in which every day is equally long.
const dayNumber = ({ key }: UsageGroup) => Date.parse(key ?? '') / DAY
const nameOfDay = ({ key }: UsageGroup) => formatDay(timeOfDate(key ?? ''))

/** A stacked bar for each day, with a gap for a day without tokens. The table beside it has the same figures. */
export function DayChart({ days }: { days: UsageGroup[] }) {
  const { t } = useTranslation()
  const dated = days.filter((day) => !Number.isNaN(dayNumber(day)))
  const last = dated.at(-1)
  if (!last) return null
  const shown = dated.filter((day) => dayNumber(last) - dayNumber(day) < MOST_DAYS)
  const first = shown[0]!
  const most = roundUp(Math.max(...shown.map(allTokens)))
  const slot = 100 / (dayNumber(last) - dayNumber(first) + 1)
  return (
    <figure className="chart">
      <figcaption>
        <strong>{t('usage.tokens')}</strong>
        {tokenKinds.map((kind) => (
          <span key={kind} className="inline">
            <i data-kind={kind} />
            {t(`usage.figures.${kind}`)}
          </span>
        ))}
      </figcaption>
      <div className="chart-scale" aria-hidden>
        {[1, 0.5, 0].map((share) => (
          <span key={share}>{formatBriefly(most * share)}</span>
        ))}
      </div>
      <div
        className="chart-bars"
        role="img"
        aria-label={t('usage.chart', { from: nameOfDay(first), to: nameOfDay(last) })}
      >
        {shown.map((day) => (
          <div
            key={day.key}
            style={{ left: `${(dayNumber(day) - dayNumber(first)) * slot}%`, width: `${slot}%` }}
            title={[
              nameOfDay(day),
              ...tokenKinds.map((kind) => `${t(`usage.figures.${kind}`)}  ${formatCount(day[kind])}`),
            ].join('\n')}
          >
            {tokenKinds.map((kind) => (
              <i key={kind} data-kind={kind} style={{ height: `${(100 * day[kind]) / most}%` }} />
            ))}
          </div>
        ))}
      </div>
      <div className="chart-days" aria-hidden>
        <span>{nameOfDay(first)}</span>
        {last !== first && <span>{nameOfDay(last)}</span>}
      </div>
    </figure>
  )
}
