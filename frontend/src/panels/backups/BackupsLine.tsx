import { useOverview } from '../../shared/backend/queries'
import { Button } from '../../shared/controls/Button'
import { CardLine } from '../../shared/panel/CardLine'
import { askPanel } from '../../shared/panel/visit'
import { showPanel } from '../../shared/settings/preferences'
import { explain, useTranslation } from '../../shared/wording/i18n'
import { useScheduleText } from './useScheduleText'

/** Shows how the backups stand, and leads to the next step. */
export function BackupsLine() {
  const { t } = useTranslation()
  const { backups, settings } = useOverview()
  const trouble = backups.warning ?? backups.problem
  const schedule = useScheduleText()
  const advice = backups.nextAt == null ? t('backups.suggest.why') : undefined
  const isSetUp = settings.backupFolder !== ''
  return (
    <CardLine
      label={
        <>
          {schedule}
          {trouble && <p className="warning">{explain(trouble)}</p>}
        </>
      }
      remark={trouble ? undefined : advice}
    >
      {isSetUp && <Button onClick={() => askPanel('backups', 'back up')}>{t('backups.create')}</Button>}
      <Button onClick={() => showPanel('backups')}>
        {t(isSetUp ? 'backups.suggest.open' : 'backups.suggest.setUp')}
      </Button>
    </CardLine>
  )
}
