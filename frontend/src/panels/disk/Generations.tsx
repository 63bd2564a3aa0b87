import { useQuery } from '@tanstack/react-query'
import { useMemo } from 'react'
import * as api from '../../shared/backend/api'
import { ConversationTable } from '../../shared/conversations/ConversationTable'
import { nameOf } from '../../shared/conversations/rows'
import { useConversationsById } from '../../shared/conversations/useConversationsById'
import { workspaceName } from '../../shared/table/row'
import { useTicks } from '../../shared/table/ticks'
import { explain, useTranslation } from '../../shared/wording/i18n'
import { CleanFooter } from './CleanFooter'

/** The conversations that have a log in an older format beside their current one. None starts ticked. */
export function Generations() {
  const { t } = useTranslation()
  const list = useQuery({ queryKey: ['home', 'generations'], queryFn: () => api.Disk.OlderGenerations() })
  const conversations = useConversationsById()
  const rows = useMemo(
    () =>
      (list.data ?? []).map((older) => ({
        key: older.id,
        id: older.id,
        name: nameOf(older, t),
        bytes: older.bytes,
        idleSince: older.idleSince,
        files: older.paths.length,
        workspace: workspaceName(older),
        time: older.writtenAt,
        blocked: conversations.get(older.id)?.queued
          ? t('conversation.alreadyQueued')
          : older.why
            ? explain(older.why)
            : undefined,
        conversation: conversations.get(older.id),
      })),
    [list.data, conversations, t],
  )
  const ticks = useTicks(rows)
  return (
    <>
      <p className="panel-note">{t('disk.generations.note')}</p>
      <ConversationTable
        label={t('disk.views.generations')}
        rows={rows}
        source={list}
        ticks={ticks}
        firstSort={{ column: 'size', descending: true }}
        timeMeaning={t('disk.generations.time')}
        empty={t('disk.generations.none')}
      />
      <CleanFooter action="clean-generations" ticks={ticks} />
    </>
  )
}
