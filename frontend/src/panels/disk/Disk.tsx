import { KeptIn, useKept } from '../../shared/backend/kept'
import { Segments } from '../../shared/controls/Segments'
import { Toolbar } from '../../shared/panel/Panel'
import { useTranslation } from '../../shared/wording/i18n'
import { Attachments } from './Attachments'
import { views, type View } from './cleanups'
import { Generations } from './Generations'
import { Parts } from './Parts'

import './disk.css'

export function Disk() {
  const { t } = useTranslation()
  const [view, setView] = useKept<View>('disk view', 'home')
  const options = views.map((value) => ({ value, label: t(`disk.views.${value}`) }))
  return (
    <>
      <Toolbar>
        <Segments label={t('disk.views.label')} value={view} options={options} onChange={setView} />
      </Toolbar>
      {/* Each list keeps ticks of its own. */}
      <KeptIn value={`disk ${view}`}>
        {view === 'home' && <Parts show={setView} />}
        {view === 'generations' && <Generations />}
        {view === 'attachments' && <Attachments />}
      </KeptIn>
    </>
  )
}
