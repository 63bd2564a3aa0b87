import type { ComponentType } from 'react'
import { useTranslation } from 'react-i18next'
import { Page, Panel, Section } from '../../shared/panel/Panel'
import { PluginsSection } from '../plugins/PluginsSection'
import { AboutSection } from './AboutSection'
import { AlertsSection } from './AlertsSection'
import { AppearanceSection } from './AppearanceSection'
import { HomeSection } from './HomeSection'
import {
  ArchivingSection,
  AutoArchiveSection,
  BridgeSection,
  CheckSection,
  DeletingSection,
  SnapshotsSection,
} from './sections'
import { SelfTestSection } from './SelfTestSection'
import './settings.css'

/** Top to bottom. Each one's title is settings.sections.<name>. */
const sections: Record<string, ComponentType> = {
  appearance: AppearanceSection,
  home: HomeSection,
  bridge: BridgeSection,
  alerts: AlertsSection,
  archiving: ArchivingSection,
  autoArchive: AutoArchiveSection,
  deleting: DeletingSection,
  snapshots: SnapshotsSection,
  check: CheckSection,
}

export function SettingsPanel() {
  return (
    <Panel id="settings">
      <Page>
        <Cards sections={sections} />
        <PluginsSection />
        <Cards sections={{ selfTest: SelfTestSection, about: AboutSection }} />
      </Page>
    </Panel>
  )
}

function Cards({ sections }: { sections: Record<string, ComponentType> }) {
  const { t } = useTranslation()
  return Object.entries(sections).map(([name, Content]) => (
    <Section key={name} title={t(`settings.sections.${name}`)}>
      <div className="card">
        <Content />
      </div>
    </Section>
  ))
}
