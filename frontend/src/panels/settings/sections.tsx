import { useTranslation } from 'react-i18next'
import { BridgeLine } from '../../shared/bridge/BridgeLine'
import { LoginLine } from '../../shared/bridge/LoginLine'
import { Button } from '../../shared/controls/Button'
import { Segments } from '../../shared/controls/Segments'
import { CardLine } from '../../shared/panel/CardLine'
import { HoursSetting } from '../../shared/settings/HoursSetting'
import { showPanel } from '../../shared/settings/preferences'
import { useSaveSettings, useSettings } from '../../shared/settings/useSettings'
import { NumberLine, SwitchLine } from './lines'

// The sections whose settings are kept in the home.

function PreTickLine({ name }: { name: 'deletePreTick' | 'snapshotPreTick' }) {
  const { t } = useTranslation()
  return (
    <SwitchLine name={name}>
      <HoursSetting name={`${name}Hours`} label={t(`settings.${name}Hours`)} />
    </SwitchLine>
  )
}

export function BridgeSection() {
  return (
    <>
      <BridgeLine offersRemoval />
      <LoginLine />
    </>
  )
}

export function ArchivingSection() {
  const { t } = useTranslation()
  return (
    <>
      <CardLine label={t('settings.archiveIdleHours')} remark={t('settings.remarks.archiveIdleHours')}>
        <HoursSetting name="archiveIdleHours" label={t('settings.archiveIdleHours')} />
      </CardLine>
      <SwitchLine name="archiveRecyclesSnapshots" />
    </>
  )
}

export function AutoArchiveSection() {
  const { t } = useTranslation()
  return (
    <CardLine label={t('settings.autoArchive.label')} remark={t('settings.autoArchive.means')}>
      <Button onClick={() => showPanel('autoarchive')}>{t('settings.autoArchive.open')}</Button>
    </CardLine>
  )
}

export function DeletingSection() {
  const { t } = useTranslation()
  const settings = useSettings()
  const save = useSaveSettings()
  return (
    <>
      <CardLine label={t('settings.deleteTo')} remark={t('settings.remarks.deleteTo')}>
        <Segments
          label={t('settings.deleteTo')}
          value={settings.deleteTo}
          options={['recycle', 'bin'].map((value) => ({ value, label: t(`changes.to.${value}`) }))}
          onChange={(deleteTo) => save({ deleteTo })}
        />
      </CardLine>
      <NumberLine name="maxDeletePerRequest" />
      <PreTickLine name="deletePreTick" />
    </>
  )
}

export function SnapshotsSection() {
  return (
    <>
      <NumberLine name="snapshotLimitMiB" />
      <SwitchLine name="dshArchiveRecyclesSnapshots" />
      <PreTickLine name="snapshotPreTick" />
    </>
  )
}

export function CheckSection() {
  return (
    <>
      <SwitchLine name="checkAlerts" />
      <SwitchLine name="hideUngrouped" />
      <SwitchLine name="spareMarkedGhosts" />
    </>
  )
}
