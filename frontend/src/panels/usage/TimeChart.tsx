import type { UsageGroup } from '../../shared/backend/types'
import { DAY } from '../../shared/time'
import { formatBriefly, formatCount } from '../../shared/wording/format'
import { useTranslation } from '../../shared/wording/i18n'
import { allTokens, nameOfPeriod, roundUp, tokenKinds } from './figures'

const MOST_BARS = 366

const nameOf = ({ key }: UsageGroup) => nameOfPeriod(key ?? '')

/** A stacked bar for each day or month, with a gap for one without tokens. The table beside it has the same figures. */
export function TimeChart({ by, groups }: { by: string; groups: UsageGroup[] }) {
  const { t } = useTranslation()
  function placeOf({ key }: UsageGroup) {
    // Parsed as UTC, in which every day is equally long.
    const start = new Date(key ?? '')
    return by === 'month' ? start.getUTCFullYear() * 12 + start.getUTCMonth() : start.getTime() / DAY
  }
  const dated = groups.filter((group) => !Number.isNaN(placeOf(group)))
  const last = dated.at(-1)
  if (!last) return null
  const shown = dated.filter((group) => placeOf(last) - placeOf(group) < MOST_BARS)
  const first = shown[0]!
  const most = roundUp(Math.max(...shown.map(allTokens)))
  const slot = 100 / (placeOf(last) - placeOf(first) + 1)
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
        aria-label={t(by === 'month' ? 'usage.chartOfMonths' : 'usage.chart', {
          from: nameOf(first),
          to: nameOf(last),
        })}
      >
        {shown.map((group) => (
          <div
            key={group.key}
            style={{ left: `${(placeOf(group) - placeOf(first)) * slot}%`, width: `${slot}%` }}
            title={[
              nameOf(group),
              ...tokenKinds.map((kind) => `${t(`usage.figures.${kind}`)}  ${formatCount(group[kind])}`),
            ].join('\n')}
          >
            {tokenKinds.map((kind) => (
              <i key={kind} data-kind={kind} style={{ height: `${(100 * group[kind]) / most}%` }} />
            ))}
          </div>
        ))}
      </div>
      <div className="chart-days" aria-hidden>
        <span>{nameOf(first)}</span>
        {last !== first && <span>{nameOf(last)}</span>}
      </div>
    </figure>
  )
}
