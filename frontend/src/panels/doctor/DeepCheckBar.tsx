import { ScanSearch } from 'lucide-react'
import * as api from '../../shared/backend/api'
import { checkingProgress } from '../../shared/backend/events'
import { useNow } from '../../shared/clock'
import { Button } from '../../shared/controls/Button'
import { ProgressBar } from '../../shared/controls/ProgressBar'
import { Toolbar } from '../../shared/panel/Panel'
import { useStore } from '../../shared/store'
import { formatTime } from '../../shared/wording/format'
import { useTranslation } from '../../shared/wording/i18n'
import type { DeepCheck } from './useDeepCheck'

export function DeepCheckBar({ check: { state, endedAt, unread, run } }: { check: DeepCheck }) {
  const { t } = useTranslation()
  const progress = useStore(checkingProgress)
  const now = useNow()
  const isRunning = state === 'running'
  return (
    <Toolbar>
      <Button icon={ScanSearch} disabledBecause={isRunning && t('doctor.deep.running')} onClick={() => void run()}>
        {t('doctor.deep.button')}
      </Button>
      {isRunning && <ProgressBar label={t('doctor.deep.button')} progress={progress} />}
      <span className="muted">
        {isRunning && progress
          ? t('common.readingLogs', { ...progress })
          : t(`doctor.deep.${state}`, { time: formatTime(endedAt, now) })}
      </span>
      {state === 'finished' && unread > 0 && (
        <span className="muted">{t('doctor.deep.unread', { count: unread })}</span>
      )}
      {isRunning && <Button onClick={() => void api.Doctor.Cancel()}>{t('common.cancel')}</Button>}
    </Toolbar>
  )
}
