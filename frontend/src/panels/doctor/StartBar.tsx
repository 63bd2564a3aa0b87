import { History, Play, Puzzle } from 'lucide-react'
import { useState } from 'react'
import * as api from '../../shared/backend/api'
import { startingProgress } from '../../shared/backend/events'
import { reload, useLastTrial, useOverview, useRestorePoints } from '../../shared/backend/queries'
import type { Trial } from '../../shared/backend/types'
import { review } from '../../shared/changes/changes'
import { useNow } from '../../shared/clock'
import { Button } from '../../shared/controls/Button'
import { Callout } from '../../shared/controls/Callout'
import { ProgressBar } from '../../shared/controls/ProgressBar'
import { newTry } from '../../shared/controls/toasts'
import { Toolbar } from '../../shared/panel/Panel'
import { useAsked } from '../../shared/panel/visit'
import { useStore } from '../../shared/store'
import { formatTime } from '../../shared/wording/format'
import { explain, useTranslation } from '../../shared/wording/i18n'
import { PluginSwitches } from './PluginSwitches'
import { RestorePoints } from './RestorePoints'

/** For what reading cannot show: a trial start, what has changed since the last good one, and the plugins. */
export function StartBar() {
  const { t } = useTranslation()
  const now = useNow()
  const trial = useLastTrial().data
  const latest = useRestorePoints().data?.[0]
  const isStopped = useOverview().host.state === 'stopped'
  const progress = useStore(startingProgress)
  const [isRunning, setRunning] = useState(false)
  const [dialog, setDialog] = useState<'points' | 'plugins'>()
  const close = () => setDialog(undefined)
  const hasFailed = !!trial && trial.outcome !== 'started'

  async function run(findPlugin: boolean) {
    startingProgress.set(null)
    setRunning(true)
    await api.Starting.Try({ findPlugin }).catch(newTry('trial'))
    await reload()
    setRunning(false)
  }

  useAsked('try', () => isRunning || run(false))

  function status() {
    if (isRunning && progress) return t('doctor.trial.searching', { number: progress.done + 1 })
    if (isRunning) return t('doctor.trial.running')
    return trial ? t('doctor.trial.last', { time: formatTime(trial.at, now) }) : t('doctor.trial.notRun')
  }

  return (
    <>
      <Toolbar>
        <Button icon={Play} disabledBecause={isRunning && t('doctor.trial.running')} onClick={() => void run(false)}>
          {t('doctor.trial.button')}
        </Button>
        {isRunning && <ProgressBar label={t('doctor.trial.button')} progress={progress} />}
        <span className="muted" role="status">
          {status()}
        </span>
        {isRunning && <Button onClick={() => void api.Starting.Cancel()}>{t('common.cancel')}</Button>}
        <div className="panel-bar-end inline">
          <Button icon={History} onClick={() => setDialog('points')}>
            {t('doctor.points.button')}
          </Button>
          <Button icon={Puzzle} onClick={() => setDialog('plugins')}>
            {t('doctor.plugins.button')}
          </Button>
        </div>
      </Toolbar>
      {trial && !isRunning && <TrialResult trial={trial} onFind={() => void run(true)} />}
      {/* While DSH runs, a change is only the user's work on its settings. */}
      {!!latest?.changed && (isStopped || hasFailed) && (
        <Callout action={<Button onClick={() => setDialog('points')}>{t('doctor.points.show')}</Button>}>
          {t('doctor.points.changed', { count: latest.changed, time: formatTime(latest.startedAt, now) })}
        </Callout>
      )}
      {dialog === 'points' && <RestorePoints onClose={close} />}
      {dialog === 'plugins' && <PluginSwitches onClose={close} />}
    </>
  )
}

function TrialResult({ trial, onFind }: { trial: Trial; onFind: () => void }) {
  const { t } = useTranslation()
  const hasFailed = trial.outcome !== 'started'
  const ids = trial.guilty?.map(({ id }) => id)
  const action = ids?.length ? (
    <Button onClick={() => review({ action: 'switch-plugin', ids })}>{t('doctor.trial.switchOff')}</Button>
  ) : (
    hasFailed && !ids && trial.suspects > 0 && <Button onClick={onFind}>{t('doctor.trial.find')}</Button>
  )
  return (
    <Callout isWarning={hasFailed} action={action}>
      <p title={trial.program}>{explain(trial.why)}</p>
      {trial.output && (
        <pre className="trial-output" role="group" aria-label={t('doctor.trial.output')} tabIndex={0}>
          {trial.output}
        </pre>
      )}
    </Callout>
  )
}
