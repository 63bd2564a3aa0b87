import { X } from 'lucide-react'
import { useMemo } from 'react'
import * as api from '../../shared/backend/api'
import { reload, useOverview } from '../../shared/backend/queries'
import type { QueueItem, Notice } from '../../shared/backend/types'
import { ConnectOffer } from '../../shared/bridge/ConnectOffer'
import { queuedAction } from '../../shared/changes/queue'
import { Badge } from '../../shared/controls/Badge'
import { Button } from '../../shared/controls/Button'
import { Callout } from '../../shared/controls/Callout'
import { ProgressBar } from '../../shared/controls/ProgressBar'
import { newTry } from '../../shared/controls/toasts'
import { conversationMenu } from '../../shared/conversations/menu'
import { conversationRow, nameOf, type ListedRow } from '../../shared/conversations/rows'
import { useConversationsById } from '../../shared/conversations/useConversationsById'
import { needsTicks } from '../../shared/panel/amounts'
import { Footer, Panel } from '../../shared/panel/Panel'
import { keysOf, type Row } from '../../shared/table/row'
import { Table } from '../../shared/table/Table'
import { useTicks } from '../../shared/table/ticks'
import { explain, useTranslation } from '../../shared/wording/i18n'
import './queue.css'

interface QueueRow extends ListedRow {
  item: QueueItem
}

const cancel = (rows: Row[]) => void api.Changes.CancelQueued(keysOf(rows)).catch(newTry('queue')).then(reload)

export function QueuePanel() {
  const { t } = useTranslation()
  const { queue, host } = useOverview()
  const { items, notices, interrupted, running } = queue
  const conversations = useConversationsById()
  const rows = useMemo(
    () =>
      items.map((item): QueueRow => {
        const conversation = conversations.get(item.id)
        return {
          ...(conversation && conversationRow(conversation, t)),
          key: item.item,
          name: nameOf(conversation ?? item, t),
          time: item.queuedAt,
          blocked: undefined,
          item,
        }
      }),
    [items, conversations, t],
  )
  const ticks = useTicks(rows)

  return (
    <Panel id="queue">
      <p className="panel-note">{t(host.state === 'bridged' ? 'queue.noteConnected' : 'queue.note')}</p>
      {running ? (
        <Callout action={<ProgressBar label={t('queue.runningLabel')} progress={running} />}>
          {t('queue.running', { ...running })}
        </Callout>
      ) : (
        items.length > 0 && <ConnectOffer />
      )}
      {interrupted > 0 && <Callout isWarning>{t('queue.interrupted', { count: interrupted })}</Callout>}
      {notices.length > 0 && <Notices notices={notices} />}
      <Table
        label={t('queue.list')}
        rows={rows}
        ticks={ticks}
        firstSort={{ column: 'time', descending: false }}
        timeMeaning={t('table.time.queued')}
        empty={t('queue.empty')}
        badges={({ item }) => (
          <>
            <Badge tone={item.to === 'permanent' ? 'danger' : 'accent'}>
              {item.action === 'rename' ? t('queue.renameTo', { title: item.title }) : queuedAction(item)}
            </Badge>
            {item.begun && <Badge tone="accent">{t('queue.begun')}</Badge>}
          </>
        )}
        menu={(row) => [
          [{ label: t('queue.cancelOne'), icon: X, run: () => cancel([row]) }],
          ...(row.conversation ? conversationMenu(row.conversation) : []),
        ]}
      />
      <Footer
        buttons={
          <>
            <Button disabledBecause={rows.length === 0 && t('queue.empty')} onClick={() => cancel(rows)}>
              {t('queue.cancelAll')}
            </Button>
            <Button kind="primary" icon={X} disabledBecause={needsTicks(ticks)} onClick={() => cancel(ticks.rows)}>
              {t('queue.cancel', { count: ticks.rows.length })}
            </Button>
          </>
        }
      />
    </Panel>
  )
}

const dismiss = () => void api.Changes.DismissNotices().catch(newTry('queue')).then(reload)

/** The queued changes that were skipped or failed. */
function Notices({ notices }: { notices: Notice[] }) {
  const { t } = useTranslation()
  const heading = t('queue.notices', { count: notices.length })
  return (
    <Callout isWarning action={<Button onClick={dismiss}>{t('common.dismiss')}</Button>}>
      <strong>{heading}</strong>
      <ul className="notices" tabIndex={0} aria-label={heading}>
        {notices.map((notice, place) => (
          <li key={place}>
            {t('queue.notice', {
              action: t(`changes.action.${notice.action}`),
              name: nameOf(notice, t),
              why: explain(notice.why ?? notice.reason),
            })}
          </li>
        ))}
      </ul>
    </Callout>
  )
}
