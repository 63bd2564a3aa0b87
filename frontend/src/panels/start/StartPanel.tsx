import { Archive, History, ShieldCheck, Trash2 } from 'lucide-react'
import { useTranslation } from 'react-i18next'
import { useOverview } from '../../shared/backend/queries'
import { useStartup } from '../../shared/backend/startup'
import { reveal } from '../../shared/backend/system'
import { ConnectOffer } from '../../shared/bridge/ConnectOffer'
import { Button } from '../../shared/controls/Button'
import { CardLine } from '../../shared/panel/CardLine'
import { HostState } from '../../shared/panel/HostState'
import { Page, Panel, Section } from '../../shared/panel/Panel'
import { showPanel } from '../../shared/settings/preferences'
import { explain } from '../../shared/wording/i18n'
import { BackupsSuggestion } from '../backups/BackupsSuggestion'
import { CannotStart } from '../doctor/CannotStart'
import { PluginsSection } from '../plugins/PluginsSection'
import './start.css'

const ways = { archive: Archive, snapshots: History, delete: Trash2 }
const guidedPanels = [
  'search',
  'conversations',
  'archive',
  'delete',
  'snapshots',
  'cache',
  'favorites',
  'bin',
  'backups',
  'autoarchive',
  'doctor',
  'usage',
  'queue',
]
const rules = ['preview', 'favorites', 'recoverable', 'running', 'projects']

export function StartPanel() {
  const { t } = useTranslation()
  const { home, host } = useOverview()
  const { sample } = useStartup()
  return (
    <Panel id="start">
      <CannotStart
        action={
          <Button kind="primary" onClick={() => showPanel('doctor')}>
            {t('doctor.open')}
          </Button>
        }
      />
      <Page>
        <Section title={t('bridge.title')}>
          <ConnectOffer />
        </Section>
        <BackupsSuggestion />
        <PluginsSection onlyIfAny />
        <Section title={t('start.ways.title')}>
          <div className="start-ways">
            {Object.entries(ways).map(([way, Icon]) => (
              <div key={way} className="card">
                <h3 className="inline">
                  <Icon className="accent" />
                  {t(`start.ways.${way}.name`)}
                </h3>
                <p>{t(`start.ways.${way}.does`)}</p>
                <p className="muted">{t(`start.ways.${way}.costs`)}</p>
              </div>
            ))}
          </div>
        </Section>
        <div className="start-columns">
          <Section title={t('start.panels')}>
            <dl className="start-guide">
              {guidedPanels.map((id) => (
                <div key={id}>
                  <dt>
                    <Button kind="link" onClick={() => showPanel(id)}>
                      {t(`${id}.title`)}
                    </Button>
                  </dt>
                  <dd>{t(`${id}.purpose`)}</dd>
                </div>
              ))}
            </dl>
          </Section>
          <Section title={t('start.rules.title')}>
            <ul className="start-rules">
              {rules.map((rule) => (
                <li key={rule}>
                  <ShieldCheck className="muted" />
                  {t(`start.rules.${rule}`)}
                </li>
              ))}
            </ul>
          </Section>
        </div>
        <Section title={t('start.home')}>
          <div className="card">
            <CardLine
              label={<p className="selectable">{home}</p>}
              remark={t(sample ? 'settings.home.isSample' : 'settings.home.isReal')}
            >
              <Button onClick={() => reveal(home)}>{t('common.openLocation')}</Button>
            </CardLine>
            <CardLine label={<HostState />} remark={explain(host.why ?? host.reason)} />
          </div>
        </Section>
      </Page>
    </Panel>
  )
}
