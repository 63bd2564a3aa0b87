import type { Finding, QueueItem } from '../../shared/backend/types'
import { review } from '../../shared/changes/changes'
import { t } from '../../shared/wording/i18n'

export const repair = ({ id }: Finding) => review({ action: 'repair', ids: id ? [id] : [] })

export function whyNoRepair({ id, repairs }: Finding, queue: QueueItem[]): string | undefined {
  if (repairs.length === 0) return t('doctor.noRepair')
  return queue.some((item) => item.id === id && item.action === 'repair') ? t('doctor.queued') : undefined
}
