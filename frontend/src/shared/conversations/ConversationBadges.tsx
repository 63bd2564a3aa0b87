import type { Conversation } from '../backend/types'
import { QueuedBadge } from '../changes/QueuedBadge'
import { Badge } from '../controls/Badge'
import { explain, useTranslation } from '../wording/i18n'

export function ConversationBadges({
  conversation,
  saysArchived,
}: {
  conversation: Conversation
  saysArchived: boolean
}) {
  const { t } = useTranslation()
  const { why, running, waiting, locked, pinned, archived, origin, fork, blank } = conversation
  const marks = {
    running: running && !waiting,
    pinned,
    archived: archived && saysArchived,
    subagent: origin === 'subagent',
    fork,
    blank,
  }
  return (
    <>
      {why && (
        <Badge tone="warning" hint={explain(why)}>
          {t('conversation.problem')}
        </Badge>
      )}
      <QueuedBadge id={conversation.id} />
      {waiting && (
        <Badge tone="warning" hint={t(`alerts.kinds.${waiting}`)}>
          {t('conversation.marks.waiting')}
        </Badge>
      )}
      {locked && <Badge hint={t('conversation.lockedHint')}>{t('conversation.marks.locked')}</Badge>}
      {Object.entries(marks).map(
        ([mark, applies]) => applies && <Badge key={mark}>{t(`conversation.marks.${mark}`)}</Badge>,
      )}
    </>
  )
}
