import { useBinEntries } from '../backend/queries'
import type { Item } from '../backend/types'
import { Button } from '../controls/Button'
import { Callout } from '../controls/Callout'
import { useTranslation } from '../wording/i18n'
import { review } from './changes'

/** Offers to restore what these repairs put in the bin. That has a preview, because it brings the faults back. */
export function UndoRepair({ repaired }: { repaired: Item[] }) {
  const { t } = useTranslation()
  const { data: latestFirst, isFetching } = useBinEntries()
  const ids = repaired.flatMap(
    ({ id }) => latestFirst?.find((entry) => entry.kind === 'repair' && entry.id === id)?.entry ?? [],
  )
  const undo = (
    <Button disabledBecause={isFetching && t('common.reading')} onClick={() => review({ action: 'restore', ids })}>
      {t('changes.undoRepair')}
    </Button>
  )
  return <Callout action={(isFetching || ids.length > 0) && undo}>{t('changes.went.repair')}</Callout>
}
