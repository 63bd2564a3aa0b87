import { Trash2 } from 'lucide-react'
import { useTranslation } from 'react-i18next'
import type { Reason } from '../../shared/backend/types'
import { review } from '../../shared/changes/changes'
import { Button } from '../../shared/controls/Button'
import { Frees } from '../../shared/panel/Frees'
import { Footer } from '../../shared/panel/Panel'
import { reachOf } from '../../shared/panel/reach'
import { keysOf, type Row } from '../../shared/table/row'
import type { Ticks } from '../../shared/table/ticks'

interface Props {
  action: 'clean-attachments' | 'clean-generations'
  ticks: Ticks<Row & { why?: Reason }>
}

export function CleanFooter({ action, ticks }: Props) {
  const { t } = useTranslation()
  const reach = reachOf(ticks.rows, ({ why }) => why)
  const clean = () => review({ action, ids: keysOf(ticks.rows) })
  return (
    <Footer
      buttons={
        <Button kind="danger" icon={Trash2} disabledBecause={reach.disabledBecause} onClick={clean}>
          {t('common.cleanUp', { count: reach.rows.length })}
        </Button>
      }
    >
      <Frees reach={reach} />
    </Footer>
  )
}
