import { useMutation, useQuery } from '@tanstack/react-query'
import { Trash2 } from 'lucide-react'
import { useState } from 'react'
import * as api from '../../shared/backend/api'
import { reload, useOverview } from '../../shared/backend/queries'
import { reviewConnect } from '../../shared/changes/changes'
import { useNow } from '../../shared/clock'
import { Button } from '../../shared/controls/Button'
import { Callout } from '../../shared/controls/Callout'
import { Checkbox } from '../../shared/controls/Checkbox'
import { Modal, ModalPage } from '../../shared/controls/Modal'
import { Empty, Reading, Unreadable } from '../../shared/controls/Placeholder'
import { reportFailure, showToast } from '../../shared/controls/toasts'
import { CardLine } from '../../shared/panel/CardLine'
import { Page, Toolbar } from '../../shared/panel/Panel'
import { showPanel } from '../../shared/settings/preferences'
import { useSettings } from '../../shared/settings/useSettings'
import { totalBytes } from '../../shared/table/row'
import { formatBytes, formatTime } from '../../shared/wording/format'
import { explain, useTranslation } from '../../shared/wording/i18n'
import './snapshots.css'

type Workspace = Awaited<ReturnType<typeof api.History.Checkpoints>>[number]

const nameOf = ({ title, path }: Workspace) => title || path

/** The space that each workspace's checkpoints take, its switch, and why it has none. */
export function Checkpoints() {
  const { t } = useTranslation()
  const { checkpoints, snapshotLimitMiB, checkpointDays, checkpointLimitMiB } = useSettings()
  const { bridge } = useOverview()
  const [cleaning, setCleaning] = useState<Workspace | null>(null)
  const isOn = checkpoints && snapshotLimitMiB > 0
  const { data, error } = useQuery({ queryKey: ['home', 'checkpoints'], queryFn: () => api.History.Checkpoints() })
  const limits = { days: checkpointDays, limit: formatBytes(checkpointLimitMiB * 2 ** 20) }
  return (
    <>
      <p className="panel-note">{t('checkpoints.note', limits)}</p>
      {!isOn && <Callout isWarning>{t('checkpoints.off')}</Callout>}
      {isOn && bridge === 'absent' && (
        <Callout action={<Button onClick={reviewConnect}>{t('bridge.connect')}</Button>}>
          {t('checkpoints.needBridge')}
        </Callout>
      )}
      <Toolbar summary={data && t('checkpoints.total', { size: formatBytes(totalBytes(data)) })}>
        <Button onClick={() => showPanel('settings')}>{t('checkpoints.settings')}</Button>
      </Toolbar>
      {error ? (
        <Unreadable cause={error} />
      ) : !data ? (
        <Reading />
      ) : data.length === 0 ? (
        <Empty>{t('checkpoints.empty')}</Empty>
      ) : (
        <Page>
          <div className="card">
            {data.map((workspace) => (
              <Line key={workspace.path} workspace={workspace} hasSwitch={isOn} onClean={setCleaning} />
            ))}
          </div>
        </Page>
      )}
      {cleaning && <CleanQuestion workspace={cleaning} onClose={() => setCleaning(null)} />}
    </>
  )
}

interface LineProps {
  workspace: Workspace
  hasSwitch: boolean
  onClean: (workspace: Workspace) => void
}

function Line({ workspace, hasSwitch, onClean }: LineProps) {
  const { t } = useTranslation()
  const now = useNow()
  const { path, bytes, checkpoints: count, lastAt, why } = workspace
  const change = useMutation({
    mutationFn: (on: boolean) => api.History.SwitchCheckpoints(path, on).finally(reload),
    scope: { id: 'settings' },
    onError: reportFailure,
  })
  const facts = [
    workspace.title && path,
    count > 0 && t('checkpoints.count', { count }),
    count > 0 && lastAt && t('checkpoints.last', { time: formatTime(lastAt, now) }),
  ]
  return (
    <div className="checkpoint-line" role="group" aria-label={nameOf(workspace)}>
      <CardLine
        label={
          <>
            <bdi className="selectable">{nameOf(workspace)}</bdi>
            <p className="muted selectable">{facts.filter(Boolean).join(' · ')}</p>
          </>
        }
        remark={why && hasSwitch ? explain(why) : undefined}
      >
        {bytes > 0 && <span>{formatBytes(bytes)}</span>}
        {hasSwitch && (
          <Checkbox
            label={t('checkpoints.take')}
            checked={change.isPending ? change.variables : workspace.on}
            onChange={change.mutate}
          />
        )}
        <Button
          icon={Trash2}
          disabledBecause={bytes === 0 && t('checkpoints.nothing')}
          onClick={() => onClean(workspace)}
        >
          {t('checkpoints.clean')}
        </Button>
      </CardLine>
    </div>
  )
}

function CleanQuestion({ workspace, onClose }: { workspace: Workspace; onClose: () => void }) {
  const { t } = useTranslation()
  const clean = useMutation({
    mutationFn: () => api.History.CleanCheckpoints(workspace.path).finally(reload),
    onSuccess(freed) {
      const text = t(freed > 0 ? 'checkpoints.freed' : 'checkpoints.kept', { size: formatBytes(freed) })
      showToast({ slot: 'applied', text })
      onClose()
    },
  })
  const busy = clean.isPending && t('changes.working')
  return (
    <Modal title={t('checkpoints.question.title')} onClose={busy ? undefined : onClose}>
      <ModalPage
        description={t('checkpoints.question.text', { name: nameOf(workspace), size: formatBytes(workspace.bytes) })}
        buttons={
          <>
            <Button disabledBecause={busy} onClick={onClose}>
              {t('common.cancel')}
            </Button>
            <Button kind="danger" disabledBecause={busy} onClick={() => clean.mutate()}>
              {t('changes.permanent.confirm')}
            </Button>
          </>
        }
      >
        <Callout isWarning>{clean.isError ? explain(clean.error) : t('checkpoints.question.warning')}</Callout>
      </ModalPage>
    </Modal>
  )
}
