import { useState } from 'react'
import { useWorkspaces } from '../backend/queries'
import { useNow } from '../clock'
import { DropDown } from '../controls/DropDown'
import { useTranslation } from '../wording/i18n'
import { boundsOf, recentDays, type Period } from './period'
import './indexed.css'

/** The workspace and period that a request to the index covers, and the controls that choose them. */
export function useScope(firstPeriod: Period) {
  const { t } = useTranslation()
  const workspaces = useWorkspaces().data ?? []
  const [picked, setPicked] = useState('')
  const [period, setPeriod] = useState(firstPeriod)
  // A workspace can be removed while it is picked.
  const workspace = workspaces.some(({ id }) => id === picked) ? picked : ''
  const scope = { workspace, ...boundsOf(period, useNow()) }
  const controls = (
    <>
      <DropDown
        className="scope-workspace"
        label={t('indexed.workspace')}
        value={workspace}
        options={[
          { value: '', label: t('indexed.allWorkspaces') },
          ...workspaces.map(({ id, title, path }) => ({
            value: id,
            label: workspaces.some((other) => other.id !== id && other.title === title) ? path : title,
          })),
        ]}
        onChange={setPicked}
      />
      <PeriodPicker period={period} onChange={setPeriod} />
    </>
  )
  return { scope, controls, period, setPeriod }
}

function PeriodPicker({ period, onChange }: { period: Period; onChange: (period: Period) => void }) {
  const { t } = useTranslation()
  return (
    <span className="inline">
      <DropDown<number | 'any' | 'dates'>
        label={t('indexed.period')}
        value={typeof period === 'object' ? 'dates' : period}
        options={[
          { value: 'any', label: t('indexed.anyTime') },
          ...recentDays.map((days) => ({ value: days, label: t('indexed.lastDays', { days }) })),
          { value: 'dates', label: t('indexed.dates') },
        ]}
        onChange={(value) => onChange(value === 'dates' ? { from: '', to: '' } : value)}
      />
      {typeof period === 'object' &&
        (['from', 'to'] as const).map((end) => (
          <label key={end} className="inline">
            {t(`indexed.${end}`)}
            <input
              type="date"
              className="field"
              max="9999-12-31"
              value={period[end]}
              onChange={({ target }) => onChange({ ...period, [end]: target.value })}
            />
          </label>
        ))}
    </span>
  )
}
