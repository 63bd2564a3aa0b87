import { useOverview } from '../backend/queries'
import { Badge } from '../controls/Badge'
import { useTranslation } from '../wording/i18n'
import { queuedAction, queuedFor } from './queue'

/** Marks a row for as long as a change to it waits in the queue. */
export function QueuedBadge({ id }: { id: string | undefined }) {
  const { t } = useTranslation()
  const item = queuedFor(useOverview().queue, id)
  if (!item) return null
  return (
    <Badge tone={item.to === 'permanent' ? 'danger' : 'accent'} hint={t('conversation.alreadyQueued')}>
      {t('conversation.queued', { action: queuedAction(item) })}
    </Badge>
  )
}
