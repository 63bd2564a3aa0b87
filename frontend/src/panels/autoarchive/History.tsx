import { ArchiveRestore } from 'lucide-react'
import { useState } from 'react'
import type { Run } from '../../shared/backend/types'
import { applyWithUndo } from '../../shared/changes/changes'
import { ItemList } from '../../shared/changes/ItemList'
import { byStatus } from '../../shared/changes/tally'
import { useNow } from '../../shared/clock'
import { Badge } from '../../shared/controls/Badge'
import { Button } from '../../shared/controls/Button'
import { Empty, Reading, Unreadable } from '../../shared/controls/Placeholder'
import { CardLine } from '../../shared/panel/CardLine'
import { Page } from '../../shared/panel/Panel'
import { formatFullTime, formatTime } from '../../shared/wording/format'
import { explain, useTranslation } from '../../shared/wording/i18n'
import { useRuns } from './backend'

export function History() {
  const { t } = useTranslation()
  const { data: runs, error } = useRuns()
  if (error || !runs?.length) {
    return (
      <div className="panel-body">
        {error ? <Unreadable cause={error} /> : runs ? <Empty>{t('autoarchive.history.empty')}</Empty> : <Reading />}
      </div>
    )
  }
  return (
    <Page>
      <ul className="card runs" aria-label={t('autoarchive.views.history')}>
        {runs.map((run) => (
          <RunLine key={run.id} run={run} />
        ))}
      </ul>
    </Page>
  )
}

function RunLine({ run }: { run: Run }) {
  const { t } = useTranslation()
  const now = useNow()
  const [isOpen, setOpen] = useState(false)
  const { done, planned, skipped, failed, queued } = byStatus(run.items)
  const doneBy = (job: string) => done.filter(({ action }) => action === job).length
  const counts = {
    'autoarchive.history.archive': doneBy('archive'),
    'autoarchive.history.drop-cache': doneBy('drop-cache'),
    'autoarchive.history.clean-snapshots': doneBy('clean-snapshots'),
    'autoarchive.history.planned': planned.length,
    'changes.counted.queued': queued.length,
    'changes.counted.skipped': skipped.length,
    'changes.counted.failed': failed.length,
    'autoarchive.deferred': run.remaining,
  }
  const outcome = Object.entries(counts).flatMap(([key, count]) => (count > 0 ? [t(key, { count })] : []))
  const why = run.why ?? [...failed, ...skipped][0]?.why
  return (
    <li>
      <CardLine
        label={
          <span className="inline">
            <time title={formatFullTime(run.at)}>{formatTime(run.at, now)}</time>
            <Badge>{t(`autoarchive.history.modes.${run.mode}`)}</Badge>
            {outcome.join(' · ') || t(run.why ? 'changes.status.failed' : 'autoarchive.history.nothing')}
          </span>
        }
        remark={why && explain(why)}
      >
        {run.items.length > 0 && (
          <Button kind="link" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            {t('autoarchive.history.details')}
          </Button>
        )}
        <Button
          icon={ArchiveRestore}
          disabledBecause={run.restorable.length === 0 && t('autoarchive.history.nothingToRestore')}
          onClick={() => void applyWithUndo({ action: 'unarchive', ids: run.restorable })}
        >
          {t('autoarchive.history.restore', { count: run.restorable.length })}
        </Button>
      </CardLine>
      {isOpen && <ItemList items={run.items} asked="auto-archive" />}
    </li>
  )
}
