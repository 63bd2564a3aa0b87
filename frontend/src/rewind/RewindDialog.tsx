import { useMutation, useQuery } from '@tanstack/react-query'
import { useEffect, useState } from 'react'
import * as api from '../shared/backend/api'
import { useOverview } from '../shared/backend/queries'
import { Button } from '../shared/controls/Button'
import { Callout } from '../shared/controls/Callout'
import { Modal, ModalPage } from '../shared/controls/Modal'
import { ProgressBar } from '../shared/controls/ProgressBar'
import { Segments } from '../shared/controls/Segments'
import { useStore } from '../shared/store'
import { isBusy, useFollowBusy } from '../shared/waits/busy'
import { explain, joinSentences, useTranslation } from '../shared/wording/i18n'
import { QueuedList } from '../viewer/QueuedList'
import { ConnectButton } from './ConnectButton'
import { FileList } from './FileList'
import {
  applyRewind,
  closeQuestion,
  question,
  readDiff,
  requestFor,
  type Question,
  type RewindFile,
  type RewindPreview,
  type Scope,
} from './rewind'
import { useStopFirst, WITHDRAWAL_REMARK } from './useStopFirst'
import './rewind.css'

const scopes: Record<Question['kind'], Scope[]> = {
  undo: ['both', 'conversation', 'files'],
  resend: ['both', 'conversation'],
  withdraw: ['conversation', 'both'],
  redo: ['conversation', 'both', 'files'],
  file: ['files'],
  version: ['files'],
}

/** Shows what an undo, a withdrawal, a resend, a redo or the restoring of one file will do, and does it. */
export function RewindDialog() {
  const asked = useStore(question)
  // An unanswered question must not come up again over the next conversation.
  useEffect(() => closeQuestion, [])
  return asked && <OpenDialog asked={asked} />
}

function OpenDialog({ asked }: { asked: Question }) {
  const { t } = useTranslation()
  const { kind } = asked
  const turn = 'message' in asked ? asked.message.turn : asked.kind === 'file' ? asked.turn : undefined
  const { state } = useOverview().host
  const [scope, setScope] = useState(scopes[kind][0]!)
  // A tick is dropped when the file's diff changes.
  const [choices, setChoices] = useState<Record<string, boolean>>({})
  const request = requestFor(asked, scope)
  const query = useQuery({
    queryKey: ['rewind', request, state],
    queryFn: () => (request.action === 'rewind' ? api.App.PreviewRewind(request) : api.History.Preview(request)),
    gcTime: 0,
  })
  const preview = query.isFetching ? undefined : query.data
  const files = preview?.files ?? []
  const ticked = new Set(files.filter((file) => file.offered && (choices[file.path + file.seen] ?? file.ticked)))
  const tick = (chosen: RewindFile[], isTicked: boolean) =>
    setChoices({ ...choices, ...Object.fromEntries(chosen.map(({ path, seen }) => [path + seen, isTicked])) })
  const change = useMutation({
    mutationFn: (seen: RewindPreview) => applyRewind(asked, scope, seen, ticked),
    onSuccess: closeQuestion,
    onError: () => void query.refetch(),
  })

  const refusal = query.error ?? preview?.refusal
  const stop = useStopFirst(asked, scope, query.refetch, change.mutate)
  const isWorking = change.isPending || stop.isPending
  useFollowBusy(isBusy(refusal) && !isWorking, query.refetch)
  // The new preview says that DSH is at work, for as long as it is.
  const failure = isBusy(change.error) ? undefined : change.error
  const offersStop = isBusy(refusal) && stop.isPossible
  const hides = !!preview?.hides
  const queued = preview?.queued ?? []
  const changesLog = hides || queued.length > 0
  const forks = kind === 'redo' && scope !== 'files'
  const hasWork = changesLog || forks || kind === 'resend' || ticked.size > 0

  function describe() {
    if (stop.isPending) return t('alerts.stopping')
    if (offersStop && stop.goesOn) return t('rewind.stop.means')
    if (refusal) return t('rewind.cannot')
    if (!preview) return t('changes.planning')
    if (asked.kind === 'file') return t(asked.only ? 'rewind.plan.fileOfTurn' : 'rewind.plan.file', { turn })
    if (kind === 'version') return t('rewind.plan.version')
    if (kind === 'redo') return t(`rewind.plan.redo.${scope}`)
    if (scope === 'files') return t('rewind.plan.files')
    if (!hides) return t('rewind.plan.already')
    if (kind === 'withdraw') return t(scope === 'both' ? 'rewind.plan.withdrawFiles' : 'rewind.plan.withdraw')
    const count = preview.laterTurns
    if (count === 0) return t('rewind.plan.last')
    return t(count === preview.turns ? 'rewind.plan.onlyLater' : 'rewind.plan.later', { count })
  }

  function whyNot() {
    if (isWorking) return t('changes.working')
    if (refusal) return explain(refusal)
    return preview ? !hasWork && t('changes.nothing') : t('changes.planning')
  }

  return (
    <Modal title={t(`rewind.title.${kind}`, { turn })} onClose={isWorking ? undefined : closeQuestion}>
      <ModalPage
        description={describe()}
        buttons={
          <>
            <Button disabledBecause={isWorking && t('changes.working')} onClick={closeQuestion}>
              {t('common.cancel')}
            </Button>
            <Button
              kind={hides ? 'danger' : 'primary'}
              disabledBecause={whyNot()}
              onClick={() => change.mutate(preview!)}
            >
              {t(
                `rewind.confirm.${changesLog || forks || (refusal && scope !== 'files') || (kind !== 'undo' && kind !== 'redo') ? kind : 'files'}`,
              )}
            </Button>
          </>
        }
      >
        <div className="rewind-body" inert={isWorking}>
          {scopes[kind].length > 1 && (
            <Segments
              label={t('rewind.scope.label')}
              value={scope}
              options={scopes[kind].map((value) => ({ value, label: t(`rewind.scope.${value}`) }))}
              onChange={setScope}
            />
          )}
          {failure && (
            <div role="alert">
              <Callout isWarning>{explain(failure)}</Callout>
            </div>
          )}
          {refusal && (
            <Callout
              isWarning
              action={
                offersStop ? (
                  <Button kind={stop.goesOn ? 'danger' : 'plain'} onClick={stop.run}>
                    {t(`rewind.stop.${stop.goesOn ? kind : 'only'}`)}
                  </Button>
                ) : (
                  state === 'unbridged' && <ConnectButton />
                )
              }
            >
              {joinSentences([explain(refusal), offersStop && stop.error && explain(stop.error)])}
            </Callout>
          )}
          {offersStop && kind === 'withdraw' && <Callout isWarning>{explain(WITHDRAWAL_REMARK)}</Callout>}
          {stop.isDone && preview && !refusal && (
            <div role="status">
              <Callout>{t('rewind.stop.done')}</Callout>
            </div>
          )}
          {!refusal && <QueuedList queued={queued} caption={t('rewind.queued')} />}
          {preview && !refusal && scope !== 'conversation' && (
            <FileList
              files={files}
              ticked={ticked}
              onTick={kind === 'version' ? undefined : tick}
              readDiff={(file) => readDiff(asked, scope, file)}
            />
          )}
          {!refusal && !!preview?.remarks.length && (
            <Callout isWarning>{joinSentences(preview.remarks.map(explain))}</Callout>
          )}
          {!refusal && (hides || ticked.size > 0) && (
            <Callout>{t(`rewind.afterwards.${ticked.size === 0 ? 'memory' : hides ? 'both' : 'files'}`)}</Callout>
          )}
        </div>
        {(query.isFetching || isWorking) && <ProgressBar label={t('changes.working')} progress={null} />}
      </ModalPage>
    </Modal>
  )
}
