import { Archive, Download } from 'lucide-react'
import { useMemo } from 'react'
import * as api from '../../shared/backend/api'
import { useConversations } from '../../shared/backend/queries'
import { announceExport } from '../../shared/backend/system'
import { applyWithUndo } from '../../shared/changes/changes'
import { useNow } from '../../shared/clock'
import { Button } from '../../shared/controls/Button'
import { reportFailure } from '../../shared/controls/toasts'
import { ConversationTable } from '../../shared/conversations/ConversationTable'
import { conversationRow } from '../../shared/conversations/rows'
import { amountOf } from '../../shared/panel/amounts'
import { LeftAlone } from '../../shared/panel/Frees'
import { Footer, Panel, Toolbar } from '../../shared/panel/Panel'
import { reachOf } from '../../shared/panel/reach'
import { HoursSetting } from '../../shared/settings/HoursSetting'
import { SettingCheckbox } from '../../shared/settings/SettingCheckbox'
import { useSettings } from '../../shared/settings/useSettings'
import { keysOf } from '../../shared/table/row'
import { useTicks } from '../../shared/table/ticks'
import { HOUR, isIdleOver } from '../../shared/time'
import { useTranslation } from '../../shared/wording/i18n'

export function ArchivePanel() {
  const { t } = useTranslation()
  const conversations = useConversations()
  const { archiveIdleHours, archiveRecyclesSnapshots } = useSettings()
  const now = useNow()
  const rows = useMemo(
    () =>
      (conversations.data ?? [])
        .filter(({ candidate, idleSince }) => candidate && isIdleOver(idleSince, archiveIdleHours, now))
        .map((conversation) => ({ ...conversationRow(conversation, t), preTicked: !conversation.favorite })),
    [conversations.data, archiveIdleHours, now, t],
  )
  const ticks = useTicks(rows)
  const reach = reachOf(ticks.rows, ({ conversation }) => conversation?.archiveRefusal)
  const archive = () =>
    applyWithUndo({
      action: 'archive',
      ids: keysOf(ticks.rows),
      idleMs: archiveIdleHours * HOUR,
      withSnapshots: archiveRecyclesSnapshots,
    })
  const exportList = () =>
    api.Transfer.ExportList(keysOf(ticks.listed())).then(
      (path) => announceExport(t('archive.exported', { count: rows.length }), path),
      reportFailure,
    )

  return (
    <Panel id="archive">
      <Toolbar summary={conversations.data && t('conversation.amount', amountOf(rows))}>
        <span className="inline">
          {t('archive.idleOver')}
          <HoursSetting name="archiveIdleHours" label={t('archive.idleOver')} />
        </span>
      </Toolbar>
      <ConversationTable
        label={t('archive.list')}
        rows={rows}
        filters={archiveIdleHours}
        source={conversations}
        ticks={ticks}
        firstSort={{ column: 'idle', descending: true }}
        timeMeaning={t('table.time.lastActivity')}
        empty={t(conversations.data?.length ? 'archive.empty' : 'conversation.none')}
      />
      <Footer
        buttons={
          <>
            <Button
              icon={Download}
              disabledBecause={rows.length === 0 && t('archive.nothingToExport')}
              onClick={() => void exportList()}
            >
              {t('archive.export')}
            </Button>
            <Button
              kind="primary"
              icon={Archive}
              disabledBecause={reach.disabledBecause}
              onClick={() => void archive()}
            >
              {t('archive.archive', { count: reach.rows.length })}
            </Button>
          </>
        }
      >
        <SettingCheckbox name="archiveRecyclesSnapshots" label={t('archive.withSnapshots')} />
        <LeftAlone reach={reach} />
      </Footer>
    </Panel>
  )
}
