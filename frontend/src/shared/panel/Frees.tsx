import { useTranslation } from '../wording/i18n'
import { amountOf } from './amounts'
import type { Reach } from './reach'

/** Says how much removing the ticked rows frees. */
export function Frees({ reach }: { reach: Reach }) {
  const { t } = useTranslation()
  const { rows, ticked } = reach
  if (ticked === 0) return <span className="muted">{t('common.tickToSee')}</span>
  return (
    <>
      <span>{t(rows.length < ticked ? 'common.freesSome' : 'common.frees', { ...amountOf(rows), ticked })}</span>
      <LeftAlone reach={reach} />
    </>
  )
}

/** Says why a button counts fewer rows than are ticked. */
export function LeftAlone({ reach: { leftAlone } }: { reach: Reach }) {
  return (
    leftAlone && (
      <span className="muted clipped left-alone" title={leftAlone}>
        {leftAlone}
      </span>
    )
  )
}
