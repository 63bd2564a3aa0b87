import { Archive, Bell, BrushCleaning, History, LifeBuoy, Search, ShieldCheck, Trash2, Undo2 } from 'lucide-react'
import { useOverview } from '../../shared/backend/queries'
import { leaveSample, useStartup } from '../../shared/backend/startup'
import { reveal } from '../../shared/backend/system'
import { ConnectOffer } from '../../shared/bridge/ConnectOffer'
import { Button } from '../../shared/controls/Button'
import { CardLine } from '../../shared/panel/CardLine'
import { HostState } from '../../shared/panel/HostState'
import { Page, Panel, Section } from '../../shared/panel/Panel'
import { askPanel } from '../../shared/panel/visit'
import { showPanel } from '../../shared/settings/preferences'
import { explain, useTranslation } from '../../shared/wording/i18n'
import { BackupsLine } from '../backups/BackupsLine'
import { CannotStart } from '../doctor/CannotStart'
import { PluginsSection } from '../plugins/PluginsSection'
import './start.css'

const jobs = { find: Search, rewind: Undo2, alert: Bell, recover: LifeBuoy, tidy: BrushCleaning }
const ways = { archive: Archive, snapshots: History, delete: Trash2 }
const guidedPanels = ['archive', 'delete', 'snapshots', 'cache', 'favorites', 'autoarchive']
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
        <Section title={t('start.jobs.title')}>
          <ul className="start-rules">
            {Object.entries(jobs).map(([job, Icon]) => (
              <li key={job}>
                <Icon className="accent" />
                {t(`start.jobs.${job}`)}
              </li>
            ))}
          </ul>
        </Section>
        <Section title={t('start.setUp')}>
          <ConnectOffer>
            <BackupsLine />
          </ConnectOffer>
        </Section>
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
              <div>
                <dt>
                  <Button kind="link" onClick={() => askPanel('usage', 'disk')}>
                    {t('commands.disk.name')}
                  </Button>
                </dt>
                <dd>{t('disk.purpose')}</dd>
              </div>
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
              {sample && <Button onClick={leaveSample}>{t('commands.leaveSample.name')}</Button>}
              <Button onClick={() => reveal(home)}>{t('common.openLocation')}</Button>
            </CardLine>
            <CardLine label={<HostState />} remark={explain(host.why ?? host.reason)} />
          </div>
        </Section>
      </Page>
    </Panel>
  )
}
