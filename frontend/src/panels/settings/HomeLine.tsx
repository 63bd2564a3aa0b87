import { useTranslation } from 'react-i18next'
import * as api from '../../shared/backend/api'
import { switchHome, useStartup } from '../../shared/backend/startup'
import { Button } from '../../shared/controls/Button'
import { CardLine } from '../../shared/panel/CardLine'

export function HomeLine() {
  const { t } = useTranslation()
  const { home, sample, picked } = useStartup()
  return (
    <CardLine
      label={<p className="selectable">{home}</p>}
      remark={t(sample ? 'settings.home.isSample' : 'settings.home.holdsSettings')}
    >
      {(sample || picked) && (
        <Button onClick={() => void switchHome(api.Homes.OpenDefault)}>{t('frame.defaultHome')}</Button>
      )}
      {!sample && <Button onClick={() => void switchHome(api.Homes.OpenSample)}>{t('frame.sampleHome')}</Button>}
      <Button onClick={() => void switchHome(api.Homes.Pick)}>{t('frame.pickHome')}</Button>
    </CardLine>
  )
}
