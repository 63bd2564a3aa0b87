import { Activity } from 'react'
import { useKept } from '../../shared/backend/kept'
import { Segments } from '../../shared/controls/Segments'
import { loadedOnDemand } from '../../shared/later'
import { Panel, Toolbar } from '../../shared/panel/Panel'
import { askPanel, useAsked } from '../../shared/panel/visit'
import { useTranslation } from '../../shared/wording/i18n'
import { UsagePanel } from '../usage/UsagePanel'

const tabs = ['tokens', 'disk'] as const

const Disk = loadedOnDemand<object>(async () => (await import('./Disk')).Disk)

export function UsageTabs() {
  const { t } = useTranslation()
  const [tab, setTab] = useKept<(typeof tabs)[number]>('tab', 'tokens')
  const isDisk = tab === 'disk'
  useAsked('disk', () => setTab('disk'))
  useAsked(
    'prices',
    () => {
      setTab('tokens')
      askPanel('usage', 'prices')
    },
    isDisk,
  )
  const options = tabs.map((value) => ({ value, label: t(`disk.tabs.${value}`) }))
  return (
    <Panel id="usage">
      <Toolbar>
        <Segments label={t('disk.tabs.label')} value={tab} options={options} onChange={setTab} />
      </Toolbar>
      <Activity mode={isDisk ? 'hidden' : 'visible'}>
        <UsagePanel />
      </Activity>
      <Activity mode={isDisk ? 'visible' : 'hidden'}>
        <Disk />
      </Activity>
    </Panel>
  )
}
