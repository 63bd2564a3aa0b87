import { ArchiveRestore, Trash2 } from 'lucide-react'
import { useMemo } from 'react'
import { useKept } from '../../shared/backend/kept'
import { useConversations } from '../../shared/backend/queries'
import { applyWithUndo, review } from '../../shared/changes/changes'
import { useNow } from '../../shared/clock'
import { Button } from '../../shared/controls/Button'
import { SearchField } from '../../shared/controls/SearchField'
import { ConversationTable } from '../../shared/conversations/ConversationTable'
import { conversationRow, isListed } from '../../shared/conversations/rows'
import { amountOf } from '../../shared/panel/amounts'
import { Frees } from '../../shared/panel/Frees'
import { Footer, Panel, Toolbar } from '../../shared/panel/Panel'
import { reachOf } from '../../shared/panel/reach'
import { PreTickSetting } from '../../shared/settings/PreTickSetting'
import { useSettings } from '../../shared/settings/useSettings'
import { keysOf, searchRows } from '../../shared/table/row'
import { useTicks } from '../../shared/table/ticks'
import { isIdleOver } from '../../shared/time'
import { useTranslation } from '../../shared/wording/i18n'

export function DeletePanel() {
  const { t } = useTranslation()
  const conversations = useConversations()
  const { deletePreTick, deletePreTickHours, maxDeletePerRequest } = useSettings()
  const now = useNow()
  const [query, setQuery] = useKept('query', '')
  const all = useMemo(
    () =>
      (conversations.data ?? [])
        .filter((conversation) => conversation.archived && !conversation.favorite && isListed(conversation))
        .map((conversation) => ({
          ...conversationRow(conversation, t),
          bytes: conversation.freesBytes,
          // One that cannot be deleted can still be ticked, to unarchive it.
          preTicked:
            deletePreTick && !conversation.undeletable && isIdleOver(conversation.idleSince, deletePreTickHours, now),
        })),
    [conversations.data, deletePreTick, deletePreTickHours, now, t],
  )
  const rows = useMemo(() => searchRows(all, query), [all, query])
  const ticks = useTicks(all, rows)
  const ids = keysOf(ticks.rows)
  const deleting = reachOf(ticks.rows, ({ conversation }) => conversation?.undeletable, maxDeletePerRequest)
  const unarchiving = reachOf(ticks.rows, ({ conversation }) => conversation?.archiveRefusal)

  return (
    <Panel id="delete">
      <Toolbar summary={conversations.data && t('conversation.amount', amountOf(rows))}>
        <SearchField value={query} onChange={setQuery} />
        <PreTickSetting name="deletePreTick" />
      </Toolbar>
      <ConversationTable
        label={t('delete.list')}
        rows={rows}
        filters={query}
        source={conversations}
        ticks={ticks}
        allArchived
        firstSort={{ column: 'size', descending: true }}
        timeMeaning={t('table.time.lastActivity')}
        empty={all.length > 0 ? t('common.noMatch', { query }) : t('delete.empty')}
      />
      <Footer
        buttons={
          <>
            <Button
              icon={ArchiveRestore}
              disabledBecause={unarchiving.disabledBecause}
              onClick={() => void applyWithUndo({ action: 'unarchive', ids })}
            >
              {t('delete.unarchive', { count: unarchiving.rows.length })}
            </Button>
            <Button
              kind="danger"
              icon={Trash2}
              disabledBecause={deleting.disabledBecause}
              onClick={() => review({ action: 'delete', ids, archived: true })}
            >
              {t('delete.delete', { count: deleting.rows.length })}
            </Button>
          </>
        }
      >
        <Frees reach={deleting} />
        {ticks.hidden > 0 && <span className="muted">{t('common.hiddenTicks', { count: ticks.hidden })}</span>}
      </Footer>
    </Panel>
  )
}
