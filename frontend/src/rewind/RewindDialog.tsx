import { useMutation, useQuery } from '@tanstack/react-query'
import { useEffect, useState } from 'react'
import { useTranslation } from 'react-i18next'
import * as api from '../shared/backend/api'
import { useOverview } from '../shared/backend/queries'
import { Button } from '../shared/controls/Button'
import { Callout } from '../shared/controls/Callout'
import { Modal, ModalPage } from '../shared/controls/Modal'
import { ProgressBar } from '../shared/controls/ProgressBar'
import { Segments } from '../shared/controls/Segments'
import { useStore } from '../shared/store'
import { explain } from '../shared/wording/i18n'
import { QueuedList } from '../viewer/QueuedList'
import { ConnectButton } from './ConnectButton'
import { FileList } from './FileList'
import { applyRewind, closeQuestion, question, requestFor, type Question, type Scope } from './rewind'
import './rewind.css'

const scopes: Record<Question['kind'], Scope[]> = {
  undo: ['both', 'conversation', 'files'],
  resend: ['both', 'conversation'],
  withdraw: ['conversation'],
}

/** Shows what an undo, a withdrawal or a resend will do, and does it. */
export function RewindDialog() {
  const asked = useStore(question)
  // An unanswered question must not come up again over the next conversation.
  useEffect(() => closeQuestion, [])
  return asked && <OpenDialog asked={asked} />
}

function OpenDialog({ asked }: { asked: Question }) {
  const { t } = useTranslation()
  const { kind, message } = asked
  const { state } = useOverview().host
  const [scope, setScope] = useState(scopes[kind][0]!)
  // A tick is dropped when the file's diff changes.
  const [choices, setChoices] = useState<Record<string, boolean>>({})
  const request = requestFor(asked, scope)
  const query = useQuery({
    queryKey: ['rewind', request, state],
    queryFn: () => api.App.PreviewRewind(request),
    gcTime: 0,
  })
  const preview = query.isFetching ? undefined : query.data
  const files = preview?.files ?? []
  const ticked = files.filter((file) => file.offered && (choices[file.path + file.seen] ?? file.ticked))
  const change = useMutation({
    mutationFn: () => applyRewind(asked, scope, preview!, ticked),
    onSuccess: closeQuestion,
    onError: () => void query.refetch(),
  })

  const refusal = query.error ?? preview?.refusal
  const hides = !!preview?.hides
  const queued = preview?.queued ?? []
  const changesLog = hides || queued.length > 0
  const hasWork = changesLog || kind === 'resend' || ticked.length > 0

  function describe() {
    if (refusal) return t('rewind.cannot')
    if (!preview) return t('changes.planning')
    if (scope === 'files') return t('rewind.plan.files')
    if (!hides) return t('rewind.plan.already')
    if (kind === 'withdraw') return t('rewind.plan.withdraw')
    const count = preview.laterTurns
    if (count === 0) return t('rewind.plan.last')
    return t(count === preview.turns ? 'rewind.plan.onlyLater' : 'rewind.plan.later', { count })
  }

  function whyNot() {
    if (change.isPending) return t('changes.working')
    if (refusal) return explain(refusal)
    return preview ? !hasWork && t('changes.nothing') : t('changes.planning')
  }

  return (
    <Modal
      title={t(`rewind.title.${kind}`, { turn: message.turn })}
      onClose={change.isPending ? undefined : closeQuestion}
    >
      <ModalPage
        description={describe()}
        buttons={
          <>
            <Button disabledBecause={change.isPending && t('changes.working')} onClick={closeQuestion}>
              {t('common.cancel')}
            </Button>
            <Button kind={hides ? 'danger' : 'primary'} disabledBecause={whyNot()} onClick={() => change.mutate()}>
              {t(`rewind.confirm.${changesLog || kind !== 'undo' ? kind : 'files'}`)}
            </Button>
          </>
        }
      >
        <div className="rewind-body" inert={change.isPending}>
          {scopes[kind].length > 1 && (
            <Segments
              label={t('rewind.scope.label')}
              value={scope}
              options={scopes[kind].map((value) => ({ value, label: t(`rewind.scope.${value}`) }))}
              onChange={setScope}
            />
          )}
          {change.isError && (
            <div role="alert">
              <Callout isWarning>{explain(change.error)}</Callout>
            </div>
          )}
          {refusal && (
            <Callout isWarning action={state === 'unbridged' && <ConnectButton />}>
              {explain(refusal)}
            </Callout>
          )}
          {!refusal && <QueuedList queued={queued} caption={t('rewind.queued')} />}
          {preview && !refusal && request.withFiles && (
            <FileList
              files={files}
              ticked={ticked}
              onTick={({ path, seen }, isTicked) => setChoices({ ...choices, [path + seen]: isTicked })}
            />
          )}
          {!refusal &&
            preview?.remarks.map((remark, place) => (
              <Callout key={place} isWarning>
                {explain(remark)}
              </Callout>
            ))}
          {!refusal && (hides || ticked.length > 0) && (
            <Callout>{t(`rewind.afterwards.${ticked.length === 0 ? 'memory' : hides ? 'both' : 'files'}`)}</Callout>
          )}
        </div>
        {(query.isFetching || change.isPending) && <ProgressBar label={t('changes.working')} progress={null} />}
      </ModalPage>
    </Modal>
  )
}
