import { Bell } from 'lucide-react'
import type { ReactNode } from 'react'
import * as api from '../../shared/backend/api'
import { leaveSample, switchHome, useStartup } from '../../shared/backend/startup'
import { BridgeLine } from '../../shared/bridge/BridgeLine'
import { LoginLine } from '../../shared/bridge/LoginLine'
import { Button } from '../../shared/controls/Button'
import { newTry } from '../../shared/controls/toasts'
import { CardLine } from '../../shared/panel/CardLine'
import { Page, Panel, Section } from '../../shared/panel/Panel'
import { HoursSetting } from '../../shared/settings/HoursSetting'
import { showPanel } from '../../shared/settings/preferences'
import { useTranslation } from '../../shared/wording/i18n'
import { PluginsSection } from '../plugins/PluginsSection'
import { AlertKindsLine, DeleteToLine, NumberLine, PreferenceLine, PreTickLine, SwitchLine } from './lines'
import { LogLine } from './LogLine'
import { RemoveLine } from './RemoveLine'
import { SelfTestSection } from './SelfTestSection'
import './settings.css'

// Each language has its native name, so that its speakers can find it.
const languages = [
  { value: 'en', label: 'English' },
  { value: 'zh-CN', label: '简体中文' },
]

export function SettingsPanel() {
  const { t } = useTranslation()
  const { version } = useStartup()
  const themes = ['light', 'dark'].map((value) => ({ value, label: t(`settings.themes.${value}`) }))
  return (
    <Panel id="settings">
      <Page>
        <Card name="appearance">
          <PreferenceLine name="language" options={languages} />
          <PreferenceLine name="theme" options={themes} />
        </Card>
        <Card name="home">
          <HomeLine />
        </Card>
        <Card name="bridge">
          <BridgeLine offersRemoval />
          <LoginLine />
        </Card>
        <Card name="alerts">
          <AlertKindsLine />
          <SwitchLine name="alertSound">
            <Button icon={Bell} onClick={() => void api.Alerts.Test().catch(newTry('alert'))}>
              {t('alerts.test')}
            </Button>
          </SwitchLine>
          <SwitchLine name="alertText" />
          <NumberLine name="alertRepeatMinutes" />
        </Card>
        <Card name="archiving">
          <CardLine label={t('settings.archiveIdleHours')} remark={t('settings.remarks.archiveIdleHours')}>
            <HoursSetting name="archiveIdleHours" label={t('settings.archiveIdleHours')} />
          </CardLine>
          <SwitchLine name="archiveRecyclesSnapshots" />
        </Card>
        <LinkCard name="autoArchive" panel="autoarchive" />
        <LinkCard name="backups" panel="backups" />
        <Card name="deleting">
          <DeleteToLine />
          <NumberLine name="maxDeletePerRequest" />
          <PreTickLine name="deletePreTick" />
        </Card>
        <Card name="snapshots">
          <NumberLine name="snapshotLimitMiB" />
          <SwitchLine name="dshArchiveRecyclesSnapshots" />
          <PreTickLine name="snapshotPreTick" />
        </Card>
        <Card name="checkpoints">
          <SwitchLine name="checkpoints" />
          <NumberLine name="checkpointDays" />
          <NumberLine name="checkpointLimitMiB" />
        </Card>
        <Card name="check">
          <SwitchLine name="checkAlerts" />
          <SwitchLine name="hideUngrouped" />
          <SwitchLine name="spareMarkedGhosts" />
        </Card>
        <PluginsSection />
        <Card name="selfTest">
          <SelfTestSection />
        </Card>
        <Card name="about">
          <CardLine label={t('settings.version')}>
            <span className="selectable">{version}</span>
          </CardLine>
          <LogLine />
          <RemoveLine />
        </Card>
      </Page>
    </Panel>
  )
}

function Card({ name, children }: { name: string; children: ReactNode }) {
  const { t } = useTranslation()
  return (
    <Section title={t(`settings.sections.${name}`)}>
      <div className="card">{children}</div>
    </Section>
  )
}

/** Leads to settings that have a panel of their own. */
function LinkCard({ name, panel }: { name: string; panel: Parameters<typeof showPanel>[0] }) {
  const { t } = useTranslation()
  return (
    <Card name={name}>
      <CardLine label={t(`settings.${name}.label`)} remark={t(`settings.${name}.means`)}>
        <Button onClick={() => showPanel(panel)}>{t(`settings.${name}.open`)}</Button>
      </CardLine>
    </Card>
  )
}

function HomeLine() {
  const { t } = useTranslation()
  const { home, sample, picked } = useStartup()
  return (
    <CardLine
      label={<p className="selectable">{home}</p>}
      remark={t(sample ? 'settings.home.isSample' : 'settings.home.holdsSettings')}
    >
      {sample && <Button onClick={leaveSample}>{t('commands.leaveSample.name')}</Button>}
      {picked && <Button onClick={() => void switchHome(api.Homes.OpenDefault)}>{t('frame.defaultHome')}</Button>}
      {!sample && <Button onClick={() => void switchHome(api.Homes.OpenSample)}>{t('frame.sampleHome')}</Button>}
      <Button onClick={() => void switchHome(api.Homes.Pick)}>{t('frame.pickHome')}</Button>
    </CardLine>
  )
}
