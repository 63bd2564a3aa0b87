import type { Conversation } from '../../shared/backend/types'
import { applyWithUndo, mark, review } from '../../shared/changes/changes'
import { Button } from '../../shared/controls/Button'
import type { ListedRow } from '../../shared/conversations/rows'
import { openLabels } from '../../shared/labels/open'
import { needsTicks } from '../../shared/panel/amounts'
import { keysOf } from '../../shared/table/row'
import type { Ticks } from '../../shared/table/ticks'
import { useTranslation } from '../../shared/wording/i18n'

/** Star, Lock and Archive become their opposites when every ticked row is already so. */
export function BulkButtons({ ticks }: { ticks: Ticks<ListedRow> }) {
  const { t } = useTranslation()
  const areAll = (flag: keyof Conversation) =>
    ticks.rows.length > 0 && ticks.rows.every(({ conversation }) => conversation?.[flag])
  const ids = keysOf(ticks.rows)
  const starring = areAll('favorite') ? 'unfavorite' : 'favorite'
  const locking = areAll('locked') ? 'unlock' : 'lock'
  const archiving = areAll('archived') ? 'unarchive' : 'archive'
  const reviewed = ['move', 'export', 'delete'] as const
  const buttons = [
    ...([starring, locking] as const).map((action) => ({ action, run: () => mark({ action, ids }) })),
    { action: 'tags', run: () => openLabels('tags', ids) },
    { action: archiving, run: () => applyWithUndo({ action: archiving, ids }) },
    ...reviewed.map((action) => ({ action, run: () => review({ action, ids }) })),
  ]
  return buttons.map(({ action, run }, place) => (
    <Button
      key={place}
      kind={action === 'delete' ? 'danger' : 'plain'}
      disabledBecause={needsTicks(ticks)}
      onClick={() => void run()}
    >
      {t(`changes.action.${action}`) + ([...reviewed, 'tags'].includes(action) ? '…' : '')}
    </Button>
  ))
}
