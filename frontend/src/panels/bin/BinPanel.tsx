import { BookOpen, FolderOpen, Recycle, Trash2, Undo2 } from 'lucide-react'
import { useMemo } from 'react'
import { useKept } from '../../shared/backend/kept'
import { useBinEntries, useConversations, useOverview } from '../../shared/backend/queries'
import type { BinEntry, Overview } from '../../shared/backend/types'
import { applyWithResults, review, reviewAll } from '../../shared/changes/changes'
import { queuedFor } from '../../shared/changes/queue'
import { QueuedBadge } from '../../shared/changes/QueuedBadge'
import { Button } from '../../shared/controls/Button'
import { Callout } from '../../shared/controls/Callout'
import { SearchField } from '../../shared/controls/SearchField'
import { pathItems } from '../../shared/conversations/menu'
import { labelsText, nameOf } from '../../shared/conversations/rows'
import { useConversationsById } from '../../shared/conversations/useConversationsById'
import { amountOf } from '../../shared/panel/amounts'
import { Footer, Panel, Toolbar } from '../../shared/panel/Panel'
import { keysOf, searchRows, workspaceName, type Row } from '../../shared/table/row'
import { Table } from '../../shared/table/Table'
import { useTicks } from '../../shared/table/ticks'
import { explain, useTranslation } from '../../shared/wording/i18n'
import { openFromBin } from '../../viewer/open'
import { EntryNote } from './EntryNote'
import { useBinReach } from './useBinReach'

interface EntryRow extends Row {
  entry: BinEntry
}

/** Only a restore that touches project files or undoes a repair needs a preview. Any other overwrites nothing. */
function restore(rows: EntryRow[]) {
  const start = rows.some(({ entry }) => entry.files.length > 0 || entry.kind === 'repair') ? review : applyWithResults
  void start({ action: 'restore', ids: keysOf(rows) })
}
const sendOn = (rows: Row[]) => review({ action: 'send-on', ids: keysOf(rows) })
const purge = (rows: Row[]) => review({ action: 'purge', ids: keysOf(rows) })

/** A command may have named the entry by its conversation. */
const queuedRestore = (queue: Overview['queue'], { entry, id }: BinEntry) =>
  [queuedFor(queue, entry), queuedFor(queue, id)].find((item) => item?.action === 'restore')

const holdsLog = ({ kind, files }: BinEntry) => kind === 'conversation' || (kind === 'repair' && files.length === 0)
const read = ({ key, name }: Row) => openFromBin(key, name)

function restoreLabel({ kind, state, backup }: BinEntry) {
  if (backup) return 'bin.undoRestore'
  if (kind === 'rollback') return 'bin.undoRollback'
  if (kind === 'repair') return 'bin.undoRepair'
  return state === 'returned' ? 'bin.putBack' : 'bin.restoreOne'
}

export function BinPanel() {
  const { t } = useTranslation()
  const entries = useBinEntries()
  const { queue } = useOverview()
  const [query, setQuery] = useKept('query', '')
  const all = useMemo(
    () =>
      (entries.data ?? []).map((entry): EntryRow => ({
        key: entry.entry,
        id: entry.id,
        name: nameOf({ title: entry.title, id: entry.entry, binEntry: entry }, t),
        keywords: labelsText(entry),
        bytes: entry.bytes,
        files: entry.fileCount,
        workspace: workspaceName(entry),
        time: entry.deletedAt,
        blocked: queuedRestore(queue, entry) && t('conversation.alreadyQueued'),
        entry,
      })),
    [entries.data, queue, t],
  )
  const rows = useMemo(() => searchRows(all, query), [all, query])
  const ticks = useTicks(all, rows)
  const { restoring, purging, sending } = useBinReach(ticks.rows)
  const returned = all.filter(({ entry, blocked }) => entry.state === 'returned' && !blocked)
  const inDsh = useConversationsById()
  const isListed = useConversations().isSuccess
  const isSetAside = (entry: BinEntry) =>
    isListed && entry.kind === 'repair' && holdsLog(entry) && !inDsh.has(entry.id ?? '')

  const menu = (row: EntryRow) => [
    [
      ...(holdsLog(row.entry) ? [{ label: t('conversation.open'), icon: BookOpen, run: () => read(row) }] : []),
      {
        label: t(restoreLabel(row.entry)),
        icon: Undo2,
        disabledBecause: row.entry.kind ? row.blocked : explain(row.entry.why),
        run: () => restore([row]),
      },
      ...pathItems(row.entry.path),
    ],
    [
      { label: t('bin.sendOn'), icon: Recycle, disabledBecause: row.blocked, run: () => sendOn([row]) },
      { label: t('bin.purgeOne'), icon: Trash2, destroys: true, disabledBecause: row.blocked, run: () => purge([row]) },
    ],
  ]

  return (
    <Panel id="bin">
      {returned.length > 0 && (
        <Callout
          action={
            <Button kind="primary" onClick={() => restore(returned)}>
              {t('bin.putBack')}
            </Button>
          }
        >
          {t('bin.returned', { count: returned.length })}
        </Callout>
      )}
      <Toolbar summary={entries.data && t('bin.amount', amountOf(rows))}>
        <SearchField value={query} onChange={setQuery} />
        <Button icon={FolderOpen} onClick={() => reviewAll({ action: 'restore' })}>
          {t('bin.fromFolder.open')}
        </Button>
      </Toolbar>
      <Table
        label={t('bin.list')}
        rows={rows}
        filters={query}
        source={entries}
        ticks={ticks}
        firstSort={{ column: 'time', descending: true }}
        timeMeaning={t('table.time.deleted')}
        empty={all.length > 0 ? t('common.noMatch', { query }) : t('bin.empty')}
        badges={({ entry, blocked }) => blocked && <QueuedBadge id={queuedRestore(queue, entry)?.id} />}
        note={({ entry }) => <EntryNote entry={entry} isSetAside={isSetAside(entry)} />}
        menu={menu}
        opener={(row) => (holdsLog(row.entry) ? () => read(row) : undefined)}
      />
      <Footer
        buttons={
          <>
            <Button icon={Recycle} disabledBecause={sending.disabledBecause} onClick={() => sendOn(ticks.rows)}>
              {t('bin.sendOn')}
            </Button>
            <Button
              kind="danger"
              icon={Trash2}
              disabledBecause={purging.disabledBecause}
              onClick={() => purge(ticks.rows)}
            >
              {t('bin.purge', { count: purging.rows.length })}
            </Button>
            <Button
              kind="primary"
              icon={Undo2}
              disabledBecause={restoring.disabledBecause}
              onClick={() => restore(ticks.rows)}
            >
              {t('bin.restore', { count: restoring.rows.length })}
            </Button>
          </>
        }
      >
        <Button disabledBecause={all.length === 0 && t('bin.isEmpty')} onClick={() => purge(all)}>
          {t('bin.emptyIt')}
        </Button>
        {ticks.hidden > 0 && <span className="muted">{t('common.hiddenTicks', { count: ticks.hidden })}</span>}
      </Footer>
    </Panel>
  )
}
