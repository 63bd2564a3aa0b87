import { useOverview } from '../../shared/backend/queries'
import { useNow } from '../../shared/clock'
import { MINUTE } from '../../shared/time'
import { formatTime } from '../../shared/wording/format'
import { useTranslation } from '../../shared/wording/i18n'

/** When the last backup was taken, and when the next is. */
export function useScheduleText(): string {
  const { t } = useTranslation()
  const { lastAt, nextAt } = useOverview().backups
  const now = useNow()
  const last = lastAt == null ? t('backups.never') : t('backups.last', { time: formatTime(lastAt, now) })
  if (nextAt == null) return `${last} · ${t('backups.off')}`
  return `${last} · ${nextAt - now < MINUTE ? t('backups.due') : t('backups.next', { time: formatTime(nextAt, now) })}`
}
