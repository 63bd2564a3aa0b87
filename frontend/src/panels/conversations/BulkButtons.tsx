import { useTranslation } from 'react-i18next'
import type { Conversation } from '../../shared/backend/types'
import { applyWithUndo, mark, review, type Change } from '../../shared/changes/changes'
import { Button } from '../../shared/controls/Button'
import type { ListedRow } from '../../shared/conversations/rows'
import { needsTicks } from '../../shared/panel/amounts'
import { keysOf } from '../../shared/table/row'
import type { Ticks } from '../../shared/table/ticks'

/** Star and Archive become Unstar and Unarchive when every ticked row is already starred or archived. */
export function BulkButtons({ ticks }: { ticks: Ticks<ListedRow> }) {
  const { t } = useTranslation()
  const areAll = (flag: keyof Conversation) =>
    ticks.rows.length > 0 && ticks.rows.every(({ conversation }) => conversation?.[flag])
  const buttons: [string, (change: Change) => unknown][] = [
    [areAll('favorite') ? 'unfavorite' : 'favorite', mark],
    ['lock', mark],
    ['unlock', mark],
    [areAll('archived') ? 'unarchive' : 'archive', applyWithUndo],
    ['move', review],
    ['export', review],
    ['delete', review],
  ]
  return buttons.map(([action, run], place) => (
    <Button
      key={place}
      kind={action === 'delete' ? 'danger' : 'plain'}
      disabledBecause={needsTicks(ticks)}
      onClick={() => void run({ action, ids: keysOf(ticks.rows) })}
    >
      {t(`changes.action.${action}`) + (run === review ? '…' : '')}
    </Button>
  ))
}
