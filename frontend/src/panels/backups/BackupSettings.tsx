import * as api from '../../shared/backend/api'
import { LoginLine } from '../../shared/bridge/LoginLine'
import { Segments } from '../../shared/controls/Segments'
import { CardLine } from '../../shared/panel/CardLine'
import { Page, Section } from '../../shared/panel/Panel'
import { NumberSetting } from '../../shared/settings/NumberSetting'
import { useSaveField } from '../../shared/settings/useSaveField'
import { useSaveSettings, useSettings } from '../../shared/settings/useSettings'
import { PathField } from '../../shared/transfer/PathField'
import { useTranslation } from '../../shared/wording/i18n'

const schedules = ['off', 'hourly', 'daily', 'weekly']
const periods = ['backupKeepDaily', 'backupKeepWeekly', 'backupKeepMonthly'] as const
const facts = ['holds', 'leavesOut', 'private', 'byHand']

export function BackupSettings() {
  const { t } = useTranslation()
  const { backupFolder, backupSchedule } = useSettings()
  const save = useSaveSettings()
  const { save: saveFolder, refused } = useSaveField()
  // A refused folder stays in the field, to be corrected.
  const entered = refused?.change.backupFolder ?? backupFolder
  const lacksFolder = !backupFolder && backupSchedule !== 'off'
  return (
    <Page>
      <Section title={t('backups.where')}>
        <div className="card">
          <div className="card-line">
            <PathField
              label={t('backups.folder')}
              placeholder={t('backups.folderHint')}
              value={entered}
              refusal={refused?.cause}
              pick={api.Backups.PickFolder}
              onChange={(folder, _wasPicked, isRefused) => !isRefused && saveFolder({ backupFolder: folder })}
              onSubmit={() => refused && saveFolder(refused.change)}
            />
          </div>
          <CardLine
            label={t('backups.schedule')}
            remark={t(lacksFolder ? 'backups.needsFolder' : 'backups.scheduleMeans')}
          >
            <Segments
              label={t('backups.schedule')}
              value={backupSchedule}
              options={schedules.map((value) => ({ value, label: t(`backups.schedules.${value}`) }))}
              onChange={(schedule) => save({ backupSchedule: schedule })}
            />
          </CardLine>
          <LoginLine />
        </div>
      </Section>
      <Section title={t('backups.what')}>
        <div className="stack backups-facts">
          {facts.map((fact) => (
            <p key={fact}>{t(`backups.facts.${fact}`)}</p>
          ))}
        </div>
      </Section>
      <Section title={t('backups.howLong')}>
        <p>{t('backups.retention')}</p>
        <div className="card">
          {periods.map((name) => (
            <CardLine key={name} label={t(`backups.keep.${name}`)}>
              <NumberSetting name={name} label={t(`backups.keep.${name}`)} />
            </CardLine>
          ))}
        </div>
      </Section>
    </Page>
  )
}
