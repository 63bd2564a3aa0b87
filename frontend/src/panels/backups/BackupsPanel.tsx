import { DatabaseBackup, FolderOpen, ScanSearch } from 'lucide-react'
import { useState } from 'react'
import * as api from '../../shared/backend/api'
import { backupsProgress } from '../../shared/backend/events'
import { useOverview } from '../../shared/backend/queries'
import type { Backup } from '../../shared/backend/types'
import { Button } from '../../shared/controls/Button'
import { Callout } from '../../shared/controls/Callout'
import { ProgressBar } from '../../shared/controls/ProgressBar'
import { Segments } from '../../shared/controls/Segments'
import { Footer, Panel, Toolbar } from '../../shared/panel/Panel'
import { useAsked } from '../../shared/panel/visit'
import { useSettings } from '../../shared/settings/useSettings'
import { useStore } from '../../shared/store'
import { PathField } from '../../shared/transfer/PathField'
import { explain, useTranslation } from '../../shared/wording/i18n'
import { BackupList } from './BackupList'
import { BackupSettings } from './BackupSettings'
import { Browser } from './Browser'
import { Outcome } from './Outcome'
import { useBackups } from './useBackups'
import { useBackupWork } from './useBackupWork'
import { useScheduleText } from './useScheduleText'
import './backups.css'

const views = ['list', 'settings'] as const

export function BackupsPanel() {
  const { t } = useTranslation()
  const { backupFolder } = useSettings()
  const { problem, warning } = useOverview().backups
  const [view, setView] = useState<(typeof views)[number]>(backupFolder ? 'list' : 'settings')
  // Null shows the setting's folder.
  const [other, setOther] = useState<string | null>(null)
  const [opened, setOpened] = useState<Backup | null>(null)
  const work = useBackupWork()
  const progress = useStore(backupsProgress)
  const summary = useScheduleText()
  const inOther = useBackups(other ?? '')
  const from = inOther.error ? '' : (other ?? backupFolder)
  const isBusy = !!work.running && t(`backups.running.${work.running}`)
  const trouble = warning ?? problem

  const create = () => void work.create().then((isTaken) => isTaken && setOther(null))
  useAsked('back up', () => {
    setOpened(null)
    if (!backupFolder) setView('settings')
    else if (!isBusy) create()
  })

  function lookIn(folder: string | null) {
    setOther(folder)
    setView('list')
    work.dismiss()
  }

  if (opened) {
    return (
      <Panel id="backups">
        <Browser backup={opened} onClose={() => setOpened(null)} />
      </Panel>
    )
  }
  return (
    <Panel id="backups">
      <Toolbar summary={summary}>
        <Segments
          label={t('backups.view')}
          value={view}
          options={views.map((value) => ({ value, label: t(`backups.views.${value}`) }))}
          onChange={setView}
        />
        <Button icon={FolderOpen} onClick={() => lookIn(other === null ? '' : null)}>
          {t(other === null ? 'backups.other.open' : 'backups.other.close')}
        </Button>
      </Toolbar>
      {other !== null && view === 'list' && (
        <div className="backups-other">
          <PathField
            label={t('backups.other.label')}
            value={other}
            refusal={inOther.error}
            pick={api.Backups.PickFolder}
            onChange={lookIn}
            onSubmit={() => void inOther.refetch()}
          />
        </div>
      )}
      {trouble && !work.outcome && <Callout isWarning>{explain(trouble)}</Callout>}
      {work.outcome && <Outcome outcome={work.outcome} onDismiss={work.dismiss} />}
      {view === 'list' ? <BackupList from={from} onOpen={setOpened} /> : <BackupSettings />}
      <Footer
        buttons={
          <>
            <Button
              icon={ScanSearch}
              disabledBecause={isBusy || (!from && t('backups.needsFolder'))}
              onClick={() => void work.verify(from)}
            >
              {t('backups.verify')}
            </Button>
            <Button
              kind="primary"
              icon={DatabaseBackup}
              disabledBecause={isBusy || (!backupFolder && t('backups.needsFolder'))}
              onClick={create}
            >
              {t('backups.create')}
            </Button>
          </>
        }
      >
        {isBusy && (
          <>
            <ProgressBar label={isBusy} progress={progress} />
            <span className="muted">{isBusy}</span>
            <Button onClick={() => void api.Backups.Cancel()}>{t('common.cancel')}</Button>
          </>
        )}
      </Footer>
    </Panel>
  )
}
