import { Activity, useState } from 'react'
import * as api from '../backend/api'
import { changingProgress } from '../backend/events'
import { lastBinEntries } from '../backend/queries'
import { BridgePreview, BridgeResult } from '../bridge/BridgePages'
import { Button } from '../controls/Button'
import { Callout } from '../controls/Callout'
import { Modal, ModalPage } from '../controls/Modal'
import { ProgressBar } from '../controls/ProgressBar'
import { useStore } from '../store'
import { ExportPage } from '../transfer/ExportPage'
import { ImportPage } from '../transfer/ImportPage'
import { MovePage, RelinkPage } from '../transfer/MovePages'
import { RestoreBackupPage } from '../transfer/RestoreBackupPage'
import { RestoreFolderPage } from '../transfer/RestoreFolderPage'
import { explain, useTranslation } from '../wording/i18n'
import { closeDialog, stage, type Previewed, type Stage } from './changes'
import { LastFailure } from './lastFailure'
import { Preview } from './Preview'
import { Result } from './Result'
import { UnlockPage } from './UnlockPage'
import './changes.css'

const isFromFolder = (request: Previewed) => request.action === 'restore' && !request.ids

/** Some actions ask for more than the usual preview does. */
function FirstPage({ request }: { request: Previewed }) {
  if (request.action === 'connect' || request.action === 'disconnect') return <BridgePreview request={request} />
  if (request.action === 'move') return <MovePage request={request} />
  if (request.action === 'relink') return <RelinkPage request={request} />
  if (request.action === 'export') return <ExportPage request={request} />
  if (request.action === 'unlock') return <UnlockPage request={request} />
  if (request.action === 'import') return <ImportPage request={request} />
  if (request.action === 'restore-backup') return <RestoreBackupPage request={request} />
  if (isFromFolder(request)) return <RestoreFolderPage />
  return <Preview request={request} />
}

/** These pages hold what the user typed or chose, which a failure must not lose. */
const hasFields = (request: Previewed) =>
  ['move', 'relink', 'export', 'import', 'restore-backup'].includes(request.action) || isFromFolder(request)

/** Shows every change's plan, progress and results. */
export function PlanDialog() {
  const current = useStore(stage)
  return current && <OpenDialog current={current} />
}

function OpenDialog({ current }: { current: Stage }) {
  const { t } = useTranslation()
  // A restored entry has left the bin by the time of its result.
  const [binBefore] = useState(lastBinEntries)
  const [beganWithFolder] = useState(current.name === 'preview' && isFromFolder(current.request))
  const [asked, setAsked] = useState<Previewed | null>(null)
  if (current.name === 'preview' && current.request !== asked) setAsked(current.request)
  if (current.name === 'result' && asked) setAsked(null)
  const firstPage = asked && (current.name === 'preview' || hasFields(asked)) && <FirstPage request={asked} />
  const ResultPage = ['connect', 'disconnect'].includes(current.request.action) ? BridgeResult : Result
  return (
    <Modal
      title={t(`changes.title.${beganWithFolder ? 'restore-folder' : current.request.action}`)}
      onClose={current.name === 'running' ? undefined : closeDialog}
    >
      {current.name === 'running' && <Running />}
      {current.name === 'result' && <ResultPage request={current.request} plan={current.plan} binBefore={binBefore} />}
      {current.name === 'failure' && !firstPage && (
        <ModalPage
          description={t('changes.failed')}
          buttons={
            <Button autoFocus onClick={closeDialog}>
              {t('common.close')}
            </Button>
          }
        >
          <Callout isWarning>{explain(current.cause)}</Callout>
        </ModalPage>
      )}
      {/* Last, so that the dialog is described by the page that shows. */}
      <Activity mode={current.name === 'running' ? 'hidden' : 'visible'}>
        <LastFailure value={current.name === 'failure' ? current : null}>{firstPage}</LastFailure>
      </Activity>
    </Modal>
  )
}

function Running() {
  const { t } = useTranslation()
  const progress = useStore(changingProgress)
  const [isStopping, setStopping] = useState(false)
  const stop = () => {
    setStopping(true)
    void api.Changes.Cancel()
  }
  // Show a percentage: a batch is moved first and recycled afterwards, so a count of items would mislead.
  const share = progress?.total ? progress.done / progress.total : null
  return (
    <ModalPage
      description={share === null ? t('changes.working') : t('changes.progress', { share })}
      buttons={
        <Button disabledBecause={isStopping && t('changes.stopping')} onClick={stop}>
          {t('common.cancel')}
        </Button>
      }
    >
      <ProgressBar label={t('changes.working')} progress={progress} />
      {isStopping && <p className="muted">{t('changes.stopping')}</p>}
    </ModalPage>
  )
}
