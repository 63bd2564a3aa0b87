import { useState } from 'react'
import { useTranslation } from 'react-i18next'
import { useWorkspaces } from '../backend/queries'
import { useNow } from '../clock'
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
      <select
        className="field scope-workspace"
        aria-label={t('indexed.workspace')}
        value={workspace}
        onChange={({ target }) => setPicked(target.value)}
      >
        <option value="">{t('indexed.allWorkspaces')}</option>
        {workspaces.map(({ id, title, path }) => (
          <option key={id} value={id}>
            {workspaces.some((other) => other.id !== id && other.title === title) ? path : title}
          </option>
        ))}
      </select>
      <PeriodPicker period={period} onChange={setPeriod} />
    </>
  )
  return { scope, controls, period, setPeriod }
}

function PeriodPicker({ period, onChange }: { period: Period; onChange: (period: Period) => void }) {
  const { t } = useTranslation()
  return (
    <span className="inline">
      <select
        className="field"
        aria-label={t('indexed.period')}
        value={typeof period === 'object' ? 'dates' : period}
        onChange={({ target: { value } }) =>
          onChange(value === 'dates' ? { from: '', to: '' } : Number(value) || 'any')
        }
      >
        <option value="any">{t('indexed.anyTime')}</option>
        {recentDays.map((count) => (
          <option key={count} value={count}>
            {t('indexed.lastDays', { days: count })}
          </option>
        ))}
        <option value="dates">{t('indexed.dates')}</option>
      </select>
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
