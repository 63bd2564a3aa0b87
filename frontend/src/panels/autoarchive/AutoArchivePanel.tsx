import { Play } from 'lucide-react'
import { useKept } from '../../shared/backend/kept'
import { applyWithResults, review } from '../../shared/changes/changes'
import { useNow } from '../../shared/clock'
import { Button } from '../../shared/controls/Button'
import { Callout } from '../../shared/controls/Callout'
import { Segments } from '../../shared/controls/Segments'
import { Footer, Panel, Toolbar } from '../../shared/panel/Panel'
import { settingsSaved, useSettings } from '../../shared/settings/useSettings'
import { MINUTE } from '../../shared/time'
import { formatTime } from '../../shared/wording/format'
import { explain, useTranslation } from '../../shared/wording/i18n'
import { useAutoArchive, usePreviewRun } from './backend'
import { EligibilityList } from './EligibilityList'
import { History } from './History'
import { PreviewedRun } from './PreviewedRun'
import { Rules } from './Rules'
import './autoarchive.css'

const views = { rules: Rules, conversations: EligibilityList, history: History }
type View = keyof typeof views

export function AutoArchivePanel() {
  const { t } = useTranslation()
  const [view, setView] = useKept<View>('view', 'rules')
  const Content = views[view]
  const { data, error } = useAutoArchive()
  const inState = (state: string) => data?.conversations.filter((row) => row.state === state) ?? []
  const request = { action: 'auto-archive' as const, ids: inState('due').map(({ id }) => id) }
  const takesSnapshots = inState('due').some(({ action }) => action === 'clean-snapshots')
  const { autoArchive, autoDropCache, autoCleanSnapshots, autoArchivePreviewOnly } = useSettings()
  const previewRun = usePreviewRun()
  const isAnyJobOn = autoArchive || autoDropCache || autoCleanSnapshots
  const deferred = inState('deferred').length
  const nothingDue = request.ids.length === 0 && t('autoarchive.nothingDue')

  async function start(wantsPreview: boolean) {
    if (!(await settingsSaved())) return
    // The usual preview would offer to make the run.
    if (autoArchivePreviewOnly) previewRun.mutate()
    else if (wantsPreview) review(request)
    else await applyWithResults(request)
  }

  return (
    <Panel id="autoarchive">
      <Toolbar summary={useScheduleSummary()}>
        <Segments
          label={t('autoarchive.view')}
          value={view}
          options={(Object.keys(views) as View[]).map((value) => ({ value, label: t(`autoarchive.views.${value}`) }))}
          onChange={setView}
        />
      </Toolbar>
      {error && view === 'rules' && <Callout isWarning>{explain(error)}</Callout>}
      <Content />
      <Footer
        buttons={
          <>
            <Button disabledBecause={nothingDue} onClick={() => void start(true)}>
              {t('autoarchive.preview')}
            </Button>
            <Button kind="primary" icon={Play} disabledBecause={nothingDue} onClick={() => void start(takesSnapshots)}>
              {t('autoarchive.runNow')}
            </Button>
          </>
        }
      >
        <span className="muted">
          {data && (nothingDue || t('autoarchive.due', { count: request.ids.length }))}
          {autoArchivePreviewOnly && ` · ${t('autoarchive.settings.autoArchivePreviewOnly')}`}
          {!nothingDue && !autoArchivePreviewOnly && !isAnyJobOn && ` · ${t('autoarchive.onlyArchives')}`}
          {deferred > 0 && ` · ${t('autoarchive.deferred', { count: deferred })}`}
        </span>
      </Footer>
      {!previewRun.isIdle && <PreviewedRun run={previewRun} />}
    </Panel>
  )
}

function useScheduleSummary(): string | undefined {
  const { t } = useTranslation()
  const { data, dataUpdatedAt } = useAutoArchive()
  const now = useNow()
  if (!data) return undefined
  const { lastRunAt, nextRunAt } = data
  const last =
    lastRunAt == null ? t('autoarchive.neverRun') : t('autoarchive.lastRun', { time: formatTime(lastRunAt, now) })
  if (nextRunAt == null) return `${last} · ${t('autoarchive.off')}`
  const isSoon = nextRunAt - dataUpdatedAt < MINUTE
  return `${last} · ${isSoon ? t('autoarchive.nextRunSoon') : t('autoarchive.nextRun', { time: formatTime(nextRunAt, now) })}`
}
