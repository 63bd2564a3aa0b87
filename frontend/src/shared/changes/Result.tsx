import { useMemo } from 'react'
import { useOverview } from '../backend/queries'
import { reveal } from '../backend/system'
import type { BinEntry, Item, Plan } from '../backend/types'
import { ConnectOffer } from '../bridge/ConnectOffer'
import { Button } from '../controls/Button'
import { Callout } from '../controls/Callout'
import { ModalPage } from '../controls/Modal'
import { useConversationsById } from '../conversations/useConversationsById'
import { totalBytes } from '../table/row'
import { formatBytes } from '../wording/format'
import { useTranslation } from '../wording/i18n'
import { closeDialog, isRequest, type Job } from './changes'
import { ItemList } from './ItemList'
import { describeQueued, followQueue, LEFT_QUEUE } from './queue'
import { byStatus, isLikeRepair, isRepairOrItsUndo, statuses } from './tally'
import { TryAgain } from './TryAgain'
import { UndoRepair } from './UndoRepair'

export function Result({ request, plan, binBefore }: { request: Job; plan: Plan; binBefore: BinEntry[] }) {
  const { t } = useTranslation()
  const wasToRecycle = request.action === 'send-on' || ('to' in request && request.to === 'recycle')
  const overview = useOverview()
  const items = useMemo(() => followQueue(plan.items, overview.queue), [plan, overview.queue])
  const groups = byStatus(items)
  const counts = statuses
    .filter((status) => groups[status].length > 0)
    .map((status) => t(`changes.counted.${status}`, { count: groups[status].length }))
    .reverse()
  const wentTo = (place: string) => groups.done.filter((item) => item.went === place)
  const recycled = wentTo('recycle')
  const kept = wentTo('bin')
  // The size of a restore is that of what came back, not of what it replaced.
  const aboutKept = wasToRecycle ? 'notRecycled' : request.action === 'restore' ? 'replaced' : 'bin'
  const withSecrets = groups.done.filter((item) => item.secrets).length
  return (
    <ModalPage
      description={counts.join(' · ') || t('changes.nothing')}
      buttons={
        <Button kind="primary" autoFocus onClick={closeDialog}>
          {t('common.close')}
        </Button>
      }
    >
      {items.length > 0 && <ItemList items={items} asked={request.action} />}
      {groups.queued.length > 0 && <Callout>{describeQueued(groups.queued.length, overview)}</Callout>}
      {groups.queued.length > 0 && <ConnectOffer />}
      {groups[LEFT_QUEUE].length > 0 && <Callout>{t('changes.dequeued')}</Callout>}
      {isRequest(request) && <TryAgain request={request} items={plan.items} />}
      {withSecrets > 0 && <Callout isWarning>{t('share.inExport', { count: withSecrets })}</Callout>}
      {request.action === 'export' && groups.done.length > 0 && (
        <Callout action={<Button onClick={() => reveal(request.folder!)}>{t('common.openLocation')}</Button>}>
          {t('transfer.export.saved', { path: request.folder })}
        </Callout>
      )}
      {recycled.length > 0 && (
        <Callout>{t('changes.went.recycle', { size: formatBytes(totalBytes(recycled)) })}</Callout>
      )}
      {request.action === 'restore' && <StillArchived restored={groups.done} entries={binBefore} />}
      {isLikeRepair(request.action) && kept.length > 0 && <UndoRepair repaired={kept} />}
      {!kept.every(isRepairOrItsUndo) && (
        <Callout isWarning={wasToRecycle}>
          {t(`changes.went.${aboutKept}`, { size: formatBytes(totalBytes(kept)) })}
        </Callout>
      )}
    </ModalPage>
  )
}

/** Archived conversations are not in DSH's sidebar, so without a note the restore would seem to have failed. */
function StillArchived({ restored, entries }: { restored: Item[]; entries: BinEntry[] }) {
  const { t } = useTranslation()
  const conversations = useConversationsById()
  const keys = new Set(restored.map(({ id }) => id))
  const count = entries.filter(
    ({ entry, kind, id = '' }) => keys.has(entry) && kind === 'conversation' && conversations.get(id)?.archived,
  ).length
  return count > 0 && <Callout>{t('changes.stillArchived', { count })}</Callout>
}
