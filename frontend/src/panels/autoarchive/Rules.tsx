import { useId, useState } from 'react'
import { Checkbox } from '../../shared/controls/Checkbox'
import { CardLine } from '../../shared/panel/CardLine'
import { Page, Section } from '../../shared/panel/Panel'
import { NumberSetting } from '../../shared/settings/NumberSetting'
import { SettingCheckbox } from '../../shared/settings/SettingCheckbox'
import { useSaveField } from '../../shared/settings/useSaveField'
import { settingsSaved, useSaveSettings, useSettings, type SettingOf } from '../../shared/settings/useSettings'
import { tidyPath } from '../../shared/transfer/paths'
import { explain, useTranslation } from '../../shared/wording/i18n'
import { SwitchOnDialog, type Job } from './SwitchOnDialog'

export function Rules() {
  const { t } = useTranslation()
  const line = (name: string) => ({
    label: t(`autoarchive.settings.${name}`),
    remark: t(`autoarchive.remarks.${name}`),
  })
  const box = (name: SettingOf<boolean>) => <SettingCheckbox name={name} label={t(`autoarchive.settings.${name}`)} />
  return (
    <Page>
      <Section title={t('autoarchive.sections.jobs')}>
        <div className="card">
          <JobLine job="autoArchive" />
          <JobLine job="autoDropCache" />
          <JobLine job="autoCleanSnapshots" />
        </div>
        <p className="muted">{t('autoarchive.promise')}</p>
      </Section>
      <Section title={t('autoarchive.sections.schedule')}>
        <div className="card">
          <CardLine {...line('autoArchiveCheckMinutes')}>
            <NumberRule name="autoArchiveCheckMinutes" unit={t('autoarchive.minutes')} />
          </CardLine>
          <CardLine {...line('autoArchiveMaxPerRun')}>
            <NumberRule name="autoArchiveMaxPerRun" />
          </CardLine>
          <CardLine {...line('autoArchivePreviewOnly')} label={box('autoArchivePreviewOnly')} />
        </div>
      </Section>
      <Section title={t('autoarchive.sections.protection')}>
        <div className="card">
          <CardLine label={box('autoArchiveProtectPinned')} />
          <CardLine label={box('autoArchiveProtectFavorites')} />
          {(['autoArchiveProtectIds', 'autoArchiveProtectWorkspaces'] as const).map((name) => (
            <CardLine key={name} {...line(name)}>
              <ListRule name={name} />
            </CardLine>
          ))}
        </div>
      </Section>
    </Page>
  )
}

function JobLine({ job }: { job: Job }) {
  const { t } = useTranslation()
  const isOn = useSettings()[job]
  const save = useSaveSettings()
  const [isAsking, setAsking] = useState(false)
  const toggle = (on: boolean) => (on ? setAsking(true) : save({ [job]: false }))
  return (
    <CardLine
      label={<Checkbox label={t(`autoarchive.settings.${job}`)} checked={isOn} onChange={toggle} />}
      remark={t(`autoarchive.remarks.${job}`)}
    >
      <NumberRule name={`${job}IdleDays`} unit={t('common.days')} />
      {isAsking && (
        <SwitchOnDialog job={job} onConfirm={() => save({ [job]: true })} onClose={() => setAsking(false)} />
      )}
    </CardLine>
  )
}

function NumberRule({ name, unit }: { name: SettingOf<number>; unit?: string }) {
  const { t } = useTranslation()
  return <NumberSetting name={name} label={t(`autoarchive.settings.${name}`)} unit={unit} />
}

function ListRule({ name }: { name: SettingOf<string[]> }) {
  const { t } = useTranslation()
  const saved = useSettings()[name].join('\n')
  const [draft, setDraft] = useState<string | null>(null)
  const { save, refused } = useSaveField()
  const complaintId = useId()
  const commit = async () => {
    if (draft === null) return
    save({ [name]: draft.split('\n').map(tidyPath) })
    if (await settingsSaved()) setDraft((latest) => (latest === draft ? null : latest))
  }
  return (
    <div className="rule-field">
      <textarea
        className="field rule-list"
        aria-label={t(`autoarchive.settings.${name}`)}
        aria-invalid={!!refused}
        aria-describedby={refused ? complaintId : undefined}
        spellCheck={false}
        value={draft ?? saved}
        onChange={({ target }) => setDraft(target.value)}
        onBlur={() => void commit()}
      />
      {refused && (
        <p id={complaintId} className="warning selectable" role="alert">
          {explain(refused.cause)}
        </p>
      )}
    </div>
  )
}
