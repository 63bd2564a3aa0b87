import { use, useState, type ReactNode } from 'react'
import { useOverview } from '../backend/queries'
import type { Request } from '../backend/types'
import { Button } from '../controls/Button'
import { Callout } from '../controls/Callout'
import { Checkbox } from '../controls/Checkbox'
import { ModalPage } from '../controls/Modal'
import { ProgressBar } from '../controls/ProgressBar'
import { useSettings } from '../settings/useSettings'
import { totalBytes } from '../table/row'
import { formatBytes } from '../wording/format'
import { explain, joinSentences, useTranslation } from '../wording/i18n'
import { closeDialog, confirm } from './changes'
import { Destinations } from './Destinations'
import { ItemList } from './ItemList'
import { LastFailure } from './lastFailure'
import { RepairLosses } from './RepairLosses'
import { describeSources } from './sources'
import { byStatus, commonReason, countFiles, isRepairOrItsUndo } from './tally'
import { useFileTicks } from './useFileTicks'
import { usePreview } from './usePreview'

const LINES_IN_SIGHT = 6
const cleanups = ['clean-snapshots', 'clean-attachments', 'clean-generations']
const removals = ['delete', 'purge', ...cleanups]
const actionsWithDestination = ['delete', 'clean', ...cleanups]
const actionsWithFiles = ['delete', 'move']

interface Props {
  request: Request
  /** What the user must still choose before there is a plan. */
  missing?: string | false
  /** Draws the field for the path that the whole plan hangs on. It shows why there is no plan, and Enter asks again. */
  pathField?: (check: { refusal: unknown; onSubmit?: () => void }) => ReactNode
  /** The path names the one item, so that item's refusal is the path's. */
  pathIsItem?: boolean
  /** The other controls that complete the request. */
  children?: ReactNode
}

export function Preview({ request: asked, missing, pathField, pathIsItem, children }: Props) {
  const { t } = useTranslation()
  const { action } = asked
  const [to, setTo] = useState(useSettings().deleteTo)
  const [isAskingAgain, setAskingAgain] = useState(false)
  const hostState = useOverview().host.state
  const hasBackups = useOverview().backups.lastAt != null
  const files = useFileTicks()
  const hasDestination = actionsWithDestination.includes(action)
  const request = { ...asked, ...files.fields, ...(hasDestination && { to }) }
  const preview = usePreview(request, !missing)

  const failure = use(LastFailure)
  const hasFailed = failure && JSON.stringify(failure.request) === JSON.stringify(request)
  const refusedItem = pathIsItem ? preview.data?.items.find(({ status }) => status !== 'planned') : undefined
  const refusal = preview.error ?? refusedItem?.why
  const mustCorrect = missing || (!!pathField && !!refusal && !preview.isFetching && t('transfer.correctPath'))

  const items = (!refusedItem && preview.data?.items) || []
  const { planned, skipped } = byStatus(items)
  const amount = { count: planned.length, size: formatBytes(totalBytes(planned)) }
  const fileCount = countFiles(
    planned.filter((item) => !isRepairOrItsUndo(item)),
    'planned',
  )
  const sources = describeSources(planned.flatMap((item) => item.files.filter(({ status }) => status === 'planned')))
  // A cleanup may only attach and archive.
  const removes = planned.some((item) => removals.includes(item.action))
  const removesWorktree = planned.some((item) => item.removesWorktree)
  const isPermanent = action === 'purge' || (removes && request.to === 'permanent')
  // Skipped items come last, so a long list would hide them.
  const whySkipped = planned.length > LINES_IN_SIGHT && commonReason(skipped)
  const apply = () =>
    void confirm(
      request,
      planned.map((item) => item.key),
    )

  if (isAskingAgain) {
    return (
      <ModalPage
        key="again"
        description={t('changes.permanent.question', amount)}
        buttons={
          <>
            <Button kind="danger" onClick={() => apply()}>
              {t('changes.permanent.confirm')}
            </Button>
            <Button autoFocus onClick={() => setAskingAgain(false)}>
              {t('common.back')}
            </Button>
          </>
        }
      >
        <Callout isWarning>
          <p>{t('changes.permanent.warning')}</p>
          {fileCount > 0 && <p>{t('changes.permanent.files', { count: fileCount })}</p>}
        </Callout>
      </ModalPage>
    )
  }

  const sentences = [
    planned.length > 0 ? t(`changes.plan.${action}`, amount) : t('changes.nothing'),
    fileCount > 0 && t('changes.planFiles', { count: fileCount }),
    items.length > planned.length && t('changes.willSkip', { count: items.length - planned.length }),
  ]
  return (
    <ModalPage
      description={mustCorrect || (preview.isPending ? t('changes.planning') : joinSentences(sentences))}
      onCancel={closeDialog}
      buttons={
        <Button
          kind={removes || removesWorktree ? 'danger' : 'primary'}
          disabledBecause={
            mustCorrect || (preview.isFetching ? t('changes.planning') : planned.length === 0 && t('changes.nothing'))
          }
          onClick={isPermanent ? () => setAskingAgain(true) : apply}
        >
          {t(`changes.confirm.${action}`, { count: planned.length }) + (isPermanent ? '…' : '')}
        </Button>
      }
    >
      {pathField?.({ refusal, onSubmit: missing ? undefined : () => void preview.refetch() })}
      {children}
      {preview.isLoading && <ProgressBar label={t('changes.planning')} progress={null} />}
      {preview.isError && !pathField && <Callout isWarning>{explain(preview.error)}</Callout>}
      {hasFailed && !refusal && (
        <div role="alert">
          <Callout isWarning>{joinSentences([t('changes.failed'), explain(failure.cause)])}</Callout>
        </div>
      )}
      {items.length > 0 && (
        <ItemList items={items} asked={action} fileTicks={files.withFiles ? files.ticks : undefined} />
      )}
      {sources.length > 0 && <p className="muted">{sources.join(' · ')}</p>}
      {whySkipped && <p className="muted">{t('changes.skippedBecause', { why: whySkipped })}</p>}
      {actionsWithFiles.includes(action) && (planned.length > 0 || files.withFiles) && (
        <div>
          <Checkbox label={t(`changes.withFiles.${action}`)} checked={files.withFiles} onChange={files.setWithFiles} />
          {files.withFiles && (
            <p className="muted">
              {t(
                preview.isFetching || items.some((item) => item.files.length > 0)
                  ? 'changes.filesRule'
                  : 'changes.noFiles',
              )}
            </p>
          )}
        </div>
      )}
      {removesWorktree && <Callout isWarning>{t('changes.worktrees')}</Callout>}
      {action === 'repair' && <RepairLosses planned={planned} />}
      {hasDestination && removes && <Destinations value={to} onChange={setTo} />}
      {action === 'delete' && removes && hasBackups && <p className="muted">{t('backups.staysThere')}</p>}
      {preview.data?.willQueue && planned.length > 0 && hostState !== 'stopped' && (
        <Callout>{t(hostState === 'bridged' ? 'changes.willQueueConnected' : 'changes.willQueue')}</Callout>
      )}
    </ModalPage>
  )
}
