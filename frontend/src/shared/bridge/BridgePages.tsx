import { useOverview } from '../backend/queries'
import type { Plan, Request } from '../backend/types'
import { closeDialog, confirm, type Job } from '../changes/changes'
import { usePreview } from '../changes/usePreview'
import { Button } from '../controls/Button'
import { Callout } from '../controls/Callout'
import { ModalPage } from '../controls/Modal'
import { explain, useTranslation } from '../wording/i18n'
import { LoginLine } from './LoginLine'
import './bridge.css'

// The plan dialog's pages for a connect or a disconnect, which has one item.

export function BridgePreview({ request }: { request: Request }) {
  const { t } = useTranslation()
  const preview = usePreview(request)
  const item = preview.data?.items[0]
  const [folder, patch] = item?.files ?? []
  const remark = preview.error ?? item?.why
  const isPlanned = item?.status === 'planned'
  return (
    <ModalPage
      description={t(`bridge.plan.${request.action}`)}
      onCancel={closeDialog}
      buttons={
        <Button
          kind="primary"
          disabledBecause={!isPlanned && (remark ? explain(remark) : t('changes.planning'))}
          onClick={() => void confirm(request, [item!.key])}
        >
          {t(`bridge.confirm.${request.action}`)}
        </Button>
      }
    >
      {remark && <Callout isWarning={!isPlanned}>{explain(remark)}</Callout>}
      {folder && patch && (
        <div className="bridge-writes selectable">
          <p className="muted">{t('bridge.copies')}</p>
          <p>{folder.path}</p>
          <p className="muted">{t('bridge.adds')}</p>
          <p>{patch.path}</p>
          <pre role="group" tabIndex={0} aria-label={t('bridge.block')}>
            {item?.text}
          </pre>
        </div>
      )}
      {request.action === 'connect' && (
        <div className="card">
          <LoginLine />
        </div>
      )}
    </ModalPage>
  )
}

export function BridgeResult({ request, plan }: { request: Job; plan: Plan }) {
  const { t } = useTranslation()
  const { status, why, nextStep } = plan.items[0]!
  const isDone = status === 'done'
  const hasRestarted = useOverview().host.state === 'bridged' && nextStep === 'restart'
  return (
    <ModalPage
      description={t(isDone ? `bridge.done.${request.action}` : 'changes.failed')}
      buttons={
        <Button kind="primary" autoFocus onClick={closeDialog}>
          {t('common.close')}
        </Button>
      }
    >
      {why && !hasRestarted && (
        <Callout isWarning={!isDone || nextStep === 'restart'}>
          {nextStep === 'reload' ? t('bridge.reload') : explain(why)}
        </Callout>
      )}
    </ModalPage>
  )
}
