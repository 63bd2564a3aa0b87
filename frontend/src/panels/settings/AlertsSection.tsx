import { Bell } from 'lucide-react'
import { useTranslation } from 'react-i18next'
import * as api from '../../shared/backend/api'
import { Button } from '../../shared/controls/Button'
import { reportFailure } from '../../shared/controls/toasts'
import { CardLine } from '../../shared/panel/CardLine'
import { SettingCheckbox } from '../../shared/settings/SettingCheckbox'
import { NumberLine, SwitchLine } from './lines'

const switches = [
  ['approval', 'alertApproval'],
  ['question', 'alertQuestion'],
  ['plan-review', 'alertPlanReview'],
  ['finished', 'alertFinished'],
  ['error', 'alertError'],
] as const

export function AlertsSection() {
  const { t } = useTranslation()
  return (
    <>
      <CardLine
        label={
          <div className="choices" role="group" aria-label={t('alerts.which')}>
            {switches.map(([kind, name]) => (
              <SettingCheckbox key={name} name={name} label={t(`alerts.kinds.${kind}`)} />
            ))}
          </div>
        }
        remark={t('alerts.whichMeans')}
      />
      <SwitchLine name="alertSound">
        <Button icon={Bell} onClick={() => void api.Alerts.Test().catch(reportFailure)}>
          {t('alerts.test')}
        </Button>
      </SwitchLine>
      <NumberLine name="alertRepeatMinutes" />
    </>
  )
}
