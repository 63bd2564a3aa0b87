import { keepPreviousData, useMutation, useQuery, type UseMutationResult } from '@tanstack/react-query'
import { useState } from 'react'
import type { handover } from '../../wailsjs/go/models'
import * as api from '../shared/backend/api'
import { reload, useOverview } from '../shared/backend/queries'
import { copyText } from '../shared/backend/system'
import { reviewConnect } from '../shared/changes/changes'
import { Button } from '../shared/controls/Button'
import { Callout } from '../shared/controls/Callout'
import { Modal, ModalPage } from '../shared/controls/Modal'
import { ProgressBar } from '../shared/controls/ProgressBar'
import { showToast } from '../shared/controls/toasts'
import { explain, useTranslation } from '../shared/wording/i18n'
import { handingOver, openViewer } from './open'
import { useOpeningProgress } from './queries'
import { announceSaved } from './save'
import './viewer.css'

/** A plain toast closes too soon to read a remark, such as that the preset is gone. */
const REMARK_LASTS_MS = 30_000

const close = () => handingOver.set(null)

/** Shows the brief for a fresh conversation. Nothing is created before the user confirms. */
export function HandoverDialog({ id }: { id: string }) {
  const { t } = useTranslation()
  const progress = useOpeningProgress(id)
  const { data, error } = useQuery({ queryKey: ['handover', id], gcTime: 0, queryFn: () => api.Viewer.Handover(id) })
  const start = useMutation({
    async mutationFn(brief: string) {
      const item = await api.Viewer.StartHandover(id, brief)
      if (item.status !== 'done' || !item.newId) throw new Error(JSON.stringify(item.why))
      await reload()
      close()
      openViewer(item.newId)
      const remark = item.why && { detail: explain(item.why), until: Date.now() + REMARK_LASTS_MS }
      showToast({ slot: 'handover', text: t('handover.started'), ...remark })
    },
  })
  return (
    <Modal title={t('handover.title')} onClose={start.isPending ? undefined : close}>
      {data ? (
        <Brief id={id} handover={data} start={start} />
      ) : (
        <ModalPage
          description={error ? explain(error) : t('common.reading')}
          buttons={<Button onClick={close}>{t('common.cancel')}</Button>}
        >
          {!error && <ProgressBar label={t('common.reading')} progress={progress} />}
        </ModalPage>
      )}
    </Modal>
  )
}

interface Props {
  id: string
  handover: handover.Brief
  start: UseMutationResult<void, Error, string>
}

function Brief({ id, handover, start }: Props) {
  const { t } = useTranslation()
  const [brief, setBrief] = useState(handover.brief)
  const { data: secrets = handover.secrets } = useQuery({
    queryKey: ['secrets in brief', id, brief],
    queryFn: () => (brief === handover.brief ? handover.secrets : api.Viewer.SecretsInBrief(id, brief)),
    placeholderData: keepPreviousData,
    gcTime: 0,
  })
  const { host, bridge } = useOverview()
  const isConnected = host.state === 'bridged'
  const sending = start.isPending && t('handover.sending')
  const buttons = (
    <>
      <Button onClick={() => copyText(brief)}>{t('handover.copy')}</Button>
      <Button onClick={() => void announceSaved(api.Viewer.SaveBrief(id, brief))}>{t('handover.save')}</Button>
      <span className="panel-bar-end" />
      <Button autoFocus disabledBecause={sending} onClick={close}>
        {t('common.cancel')}
      </Button>
      <Button
        kind="primary"
        disabledBecause={
          sending || (!isConnected && t('handover.notConnected')) || (!brief.trim() && t('handover.empty'))
        }
        onClick={() => start.mutate(brief)}
      >
        {t('handover.start')}
      </Button>
    </>
  )
  const connect = <Button onClick={reviewConnect}>{t('handover.connect')}</Button>
  return (
    <ModalPage description={t('handover.turnsIn', { count: handover.turns, title: handover.title })} buttons={buttons}>
      <textarea
        className="field brief"
        aria-label={t('handover.brief')}
        spellCheck={false}
        value={brief}
        onChange={(event) => setBrief(event.target.value)}
      />
      {secrets > 0 && (
        <div role="status">
          <Callout isWarning>{t('share.inBrief', { count: secrets })}</Callout>
        </div>
      )}
      {!isConnected && <Callout action={bridge === 'absent' && connect}>{t('handover.notConnected')}</Callout>}
      {start.error && (
        <div role="alert">
          <Callout isWarning>{explain(start.error)}</Callout>
        </div>
      )}
    </ModalPage>
  )
}
