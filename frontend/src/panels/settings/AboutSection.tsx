import { useState } from 'react'
import { useTranslation } from 'react-i18next'
import { useStartup } from '../../shared/backend/startup'
import { Button } from '../../shared/controls/Button'
import { CardLine } from '../../shared/panel/CardLine'
import { LogLine } from './LogLine'
import { RemoveDialog } from './RemoveDialog'

export function AboutSection() {
  const { t } = useTranslation()
  const { sample, version } = useStartup()
  const [isRemoving, setRemoving] = useState(false)
  return (
    <>
      <CardLine label={t('settings.version')}>
        <span className="selectable">{version}</span>
      </CardLine>
      <LogLine />
      <CardLine label={t('settings.remove.label')} remark={t('settings.remove.means')}>
        <Button disabledBecause={sample && t('settings.remove.notInSample')} onClick={() => setRemoving(true)}>
          {t('settings.remove.open')}
        </Button>
        {isRemoving && <RemoveDialog onClose={() => setRemoving(false)} />}
      </CardLine>
    </>
  )
}
