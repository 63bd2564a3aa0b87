import { FolderOpen } from 'lucide-react'
import icon from '../../../build/icons/app.svg'
import * as api from '../shared/backend/api'
import { switchHome, useStartup } from '../shared/backend/startup'
import type { Reason } from '../shared/backend/types'
import { Button } from '../shared/controls/Button'
import { explain, useTranslation } from '../shared/wording/i18n'

export function NoHome({ problem }: { problem: Reason }) {
  const { t } = useTranslation()
  const { picked } = useStartup()
  return (
    <main className="whole-window no-home">
      <img src={icon} alt="" width={64} height={64} />
      <h1>{t('frame.noHome.title')}</h1>
      <p className="selectable">{explain(problem)}</p>
      <p className="muted">{t('frame.noHome.text')}</p>
      <div className="inline">
        <Button kind="primary" icon={FolderOpen} onClick={() => void switchHome(api.Homes.Pick)}>
          {t('frame.pickHome')}
        </Button>
        <Button onClick={() => void switchHome(api.Homes.OpenSample)}>{t('frame.sampleHome')}</Button>
        <Button onClick={() => void switchHome(api.Homes.OpenDefault)}>
          {t(picked ? 'frame.defaultHome' : 'frame.noHome.lookAgain')}
        </Button>
      </div>
    </main>
  )
}
