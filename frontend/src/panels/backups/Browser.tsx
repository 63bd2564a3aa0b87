import { ArrowLeft, Undo2 } from 'lucide-react'
import { useMemo, useState } from 'react'
import { useBackupContents } from '../../shared/backend/queries'
import type { BackedUp, Backup } from '../../shared/backend/types'
import { useNow } from '../../shared/clock'
import { QueuedBadge } from '../../shared/changes/QueuedBadge'
import { Badge } from '../../shared/controls/Badge'
import { Button } from '../../shared/controls/Button'
import { SearchField } from '../../shared/controls/SearchField'
import { labelsText, nameOf } from '../../shared/conversations/rows'
import { needsTicks } from '../../shared/panel/amounts'
import { Footer, Toolbar } from '../../shared/panel/Panel'
import { keysOf, searchRows, workspaceName, type Row } from '../../shared/table/row'
import { Table } from '../../shared/table/Table'
import { useTicks } from '../../shared/table/ticks'
import { formatTime } from '../../shared/wording/format'
import { useTranslation } from '../../shared/wording/i18n'
import { restoreFrom } from './restoreFrom'

interface KeptRow extends Row {
  kept: BackedUp
}

/** The conversations in one backup. */
export function Browser({ backup, onClose }: { backup: Backup; onClose: () => void }) {
  const { t } = useTranslation()
  const contents = useBackupContents(backup.folder, backup.backup)
  const [query, setQuery] = useState('')
  const now = useNow()
  const all = useMemo(
    () =>
      (contents.data?.conversations ?? []).map((kept): KeptRow => ({
        key: kept.id,
        id: kept.id,
        name: nameOf(kept, t),
        keywords: labelsText(kept),
        bytes: kept.bytes,
        files: kept.files,
        workspace: workspaceName(kept),
        time: kept.lastActivityAt,
        idleSince: kept.lastActivityAt,
        kept,
      })),
    [contents.data, t],
  )
  const rows = useMemo(() => searchRows(all, query), [all, query])
  const ticks = useTicks(all, rows)
  const restore = (chosen: Row[]) => restoreFrom(backup, { ids: keysOf(chosen) })
  return (
    <>
      <Toolbar summary={t('backups.opened', { time: formatTime(backup.at, now), count: backup.conversations })}>
        <Button icon={ArrowLeft} autoFocus onClick={onClose}>
          {t('backups.allBackups')}
        </Button>
        <SearchField value={query} onChange={setQuery} />
      </Toolbar>
      <Table
        label={t('backups.contents')}
        rows={rows}
        filters={query}
        source={contents}
        ticks={ticks}
        firstSort={{ column: 'time', descending: true }}
        timeMeaning={t('table.time.lastActivity')}
        empty={all.length > 0 ? t('common.noMatch', { query }) : t('backups.noConversations')}
        badges={({ kept }) => <KeptBadges kept={kept} />}
        menu={(row) => [[{ label: t('backups.restoreOne'), icon: Undo2, run: () => restore([row]) }]]}
      />
      <Footer
        buttons={
          <Button kind="primary" icon={Undo2} disabledBecause={needsTicks(ticks)} onClick={() => restore(ticks.rows)}>
            {/* No count: only the preview knows which of them differ from what DSH has. */}
            {t('backups.restoreOne')}
          </Button>
        }
      >
        <Button
          disabledBecause={contents.data?.config.length === 0 && t('backups.noConfig')}
          onClick={() => restoreFrom(backup, { config: true })}
        >
          {t('backups.restoreConfig')}
        </Button>
        <Button onClick={() => restoreFrom(backup, { all: true })}>{t('backups.restoreAll')}</Button>
        {ticks.hidden > 0 && <span className="muted">{t('common.hiddenTicks', { count: ticks.hidden })}</span>}
      </Footer>
    </>
  )
}

function KeptBadges({ kept: { id, present, damaged, betterIn } }: { kept: BackedUp }) {
  const { t } = useTranslation()
  return (
    <>
      <QueuedBadge id={id} />
      {!present && <Badge tone="accent">{t('backups.notInDsh')}</Badge>}
      {(damaged || betterIn) && (
        <Badge tone="warning" hint={betterIn ? t('backups.betterIn', { backup: betterIn }) : undefined}>
          {t(damaged ? 'backups.damaged' : 'backups.shorter')}
        </Badge>
      )}
    </>
  )
}
