import { Trash2 } from 'lucide-react'
import { review } from '../../shared/changes/changes'
import { Button } from '../../shared/controls/Button'
import { amountOf, needsTicks } from '../../shared/panel/amounts'
import { Footer } from '../../shared/panel/Panel'
import { keysOf } from '../../shared/table/row'
import type { Ticks } from '../../shared/table/ticks'
import { useTranslation } from '../../shared/wording/i18n'

/** A row that the guards refuse cannot be ticked in these lists, so every tick counts. */
export function CleanFooter({ action, ticks }: { action: 'clean-attachments' | 'clean-generations'; ticks: Ticks }) {
  const { t } = useTranslation()
  const amount = amountOf(ticks.rows)
  const clean = () => review({ action, ids: keysOf(ticks.rows) })
  return (
    <Footer
      buttons={
        <Button kind="danger" icon={Trash2} disabledBecause={needsTicks(ticks)} onClick={clean}>
          {t('common.cleanUp', { count: amount.count })}
        </Button>
      }
    >
      <span className="muted">{amount.count > 0 ? t('common.frees', amount) : t('common.tickToSee')}</span>
    </Footer>
  )
}
