import { Star, Trash2 } from 'lucide-react'
import { useMemo, useState } from 'react'
import { useSnapshots } from '../../shared/backend/queries'
import type { Snapshot } from '../../shared/backend/types'
import { review } from '../../shared/changes/changes'
import { useNow } from '../../shared/clock'
import { Button } from '../../shared/controls/Button'
import { Segments } from '../../shared/controls/Segments'
import { ConversationTable } from '../../shared/conversations/ConversationTable'
import { openLocationItem } from '../../shared/conversations/menu'
import { nameOf, type ListedRow } from '../../shared/conversations/rows'
import { useConversationsById } from '../../shared/conversations/useConversationsById'
import { amountOf } from '../../shared/panel/amounts'
import { Frees } from '../../shared/panel/Frees'
import { Footer, Panel, Toolbar } from '../../shared/panel/Panel'
import { reachOf } from '../../shared/panel/reach'
import { useAsked } from '../../shared/panel/visit'
import { PreTickSetting } from '../../shared/settings/PreTickSetting'
import { useSettings } from '../../shared/settings/useSettings'
import { keysOf, workspaceName } from '../../shared/table/row'
import { useTicks } from '../../shared/table/ticks'
import { isIdleOver } from '../../shared/time'
import { t, useTranslation } from '../../shared/wording/i18n'
import { Checkpoints } from './Checkpoints'

interface SnapshotRow extends ListedRow {
  snapshot: Snapshot
}

const cleanUp = (rows: SnapshotRow[]) => review({ action: 'clean-snapshots', ids: keysOf(rows) })

const contents = ({ snapshot }: SnapshotRow) =>
  `${t('snapshots.blobs', { count: snapshot.blobs })} · ${t('snapshots.records', { count: snapshot.records })}`

const snapshotMenu = (row: SnapshotRow) => [
  { ...openLocationItem(row.snapshot.path), label: t('snapshots.openFolder') },
  { label: t('snapshots.cleanOne'), icon: Trash2, destroys: true, run: () => cleanUp([row]) },
]

export function SnapshotsPanel() {
  const { t } = useTranslation()
  const [kind, setKind] = useState('snapshots')
  useAsked('snapshots', () => setKind('snapshots'))
  useAsked('checkpoints', () => setKind('checkpoints'))
  const options = ['snapshots', 'checkpoints'].map((value) => ({ value, label: t(`checkpoints.kinds.${value}`) }))
  return (
    <Panel id="snapshots">
      <Toolbar>
        <Segments label={t('checkpoints.kinds.label')} value={kind} options={options} onChange={setKind} />
      </Toolbar>
      {kind === 'snapshots' ? <Snapshots /> : <Checkpoints />}
    </Panel>
  )
}

function Snapshots() {
  const { t } = useTranslation()
  const snapshots = useSnapshots()
  const conversations = useConversationsById()
  const { snapshotPreTick, snapshotPreTickHours } = useSettings()
  const now = useNow()
  const favorites = snapshots.data?.filter((snapshot) => snapshot.favorite) ?? []
  const rows = useMemo(
    () =>
      (snapshots.data ?? [])
        .filter((snapshot) => !snapshot.favorite)
        .map((snapshot): SnapshotRow => ({
          key: snapshot.id,
          id: snapshot.id,
          name: nameOf(snapshot, t),
          bytes: snapshot.bytes,
          idleSince: snapshot.idleSince,
          files: snapshot.blobs,
          workspace: workspaceName(snapshot),
          time: snapshot.lastSnapshotAt,
          preTicked:
            snapshotPreTick && !snapshot.undeletable && isIdleOver(snapshot.idleSince, snapshotPreTickHours, now),
          conversation: conversations.get(snapshot.id),
          snapshot,
        })),
    [snapshots.data, conversations, snapshotPreTick, snapshotPreTickHours, now, t],
  )
  const ticks = useTicks(rows)
  const reach = reachOf(ticks.rows, ({ snapshot }) => snapshot.undeletable)

  return (
    <>
      <p className="panel-note">{t('snapshots.note')}</p>
      <Toolbar summary={snapshots.data && t('snapshots.amount', amountOf(rows))}>
        <PreTickSetting name="snapshotPreTick" />
      </Toolbar>
      {favorites.length > 0 && (
        <p className="panel-note inline">
          <Star className="accent" />
          {t('snapshots.favorites', amountOf(favorites))}
        </p>
      )}
      <ConversationTable
        label={t('snapshots.list')}
        rows={rows}
        source={snapshots}
        ticks={ticks}
        firstSort={{ column: 'size', descending: true }}
        timeMeaning={t('table.time.lastSnapshot')}
        empty={t(favorites.length > 0 ? 'snapshots.onlyFavorites' : 'snapshots.empty')}
        note={contents}
        menu={snapshotMenu}
      />
      <Footer
        buttons={
          <Button
            kind="danger"
            icon={Trash2}
            disabledBecause={reach.disabledBecause}
            onClick={() => cleanUp(ticks.rows)}
          >
            {t('common.cleanUp', { count: reach.rows.length })}
          </Button>
        }
      >
        <Frees reach={reach} />
      </Footer>
    </>
  )
}
