import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query'
import { Fragment, useState } from 'react'
import * as api from '../../shared/backend/api'
import { changingProgress } from '../../shared/backend/events'
import { queryClient, reload } from '../../shared/backend/queries'
import { useStartup } from '../../shared/backend/startup'
import type { Item, Removal } from '../../shared/backend/types'
import { ItemList } from '../../shared/changes/ItemList'
import { toneOf } from '../../shared/changes/tally'
import { Badge } from '../../shared/controls/Badge'
import { Button } from '../../shared/controls/Button'
import { Callout } from '../../shared/controls/Callout'
import { Checkbox } from '../../shared/controls/Checkbox'
import { Modal, ModalPage } from '../../shared/controls/Modal'
import { ProgressBar } from '../../shared/controls/ProgressBar'
import { CardLine } from '../../shared/panel/CardLine'
import { useStore } from '../../shared/store'
import { explain, useTranslation } from '../../shared/wording/i18n'

const isRestore = (item: Item) => item.action === 'restore'

export function RemoveLine() {
  const { t } = useTranslation()
  const { sample } = useStartup()
  const [isRemoving, setRemoving] = useState(false)
  return (
    <CardLine label={t('settings.remove.label')} remark={t('settings.remove.means')}>
      <Button disabledBecause={sample && t('settings.remove.notInSample')} onClick={() => setRemoving(true)}>
        {t('settings.remove.open')}
      </Button>
      {isRemoving && <RemoveDialog onClose={() => setRemoving(false)} />}
    </CardLine>
  )
}

function RemoveDialog({ onClose }: { onClose: () => void }) {
  const { t } = useTranslation()
  const removal = useMutation({
    mutationFn: (restoreBin: boolean) => api.Uninstall.Apply(restoreBin),
    onMutate: () => changingProgress.set(null),
    onSettled: () => Promise.all([reload(), queryClient.invalidateQueries({ queryKey: ['login'] })]),
  })
  return (
    <Modal title={t('settings.remove.title')} onClose={removal.isPending ? undefined : onClose}>
      {removal.isIdle ? (
        <Preview onConfirm={removal.mutate} onClose={onClose} />
      ) : removal.isPending ? (
        <Working />
      ) : (
        <Result removal={removal.data} error={removal.error} onClose={onClose} />
      )}
    </Modal>
  )
}

function Preview({ onConfirm, onClose }: { onConfirm: (restoreBin: boolean) => void; onClose: () => void }) {
  const { t } = useTranslation()
  const [restoreBin, setRestoreBin] = useState(false)
  const { data, error, isFetching } = useQuery({
    queryKey: ['uninstall', restoreBin],
    queryFn: () => api.Uninstall.Preview(restoreBin),
    placeholderData: keepPreviousData,
    gcTime: 0,
  })
  const restorable = data?.homes.reduce((sum, home) => sum + home.restorable, 0) ?? 0
  const isEmpty = data?.items.length === 0
  const whyNot = error ? explain(error) : isFetching ? t('changes.planning') : isEmpty && t('settings.remove.nothing')
  return (
    <ModalPage
      description={t(isEmpty ? 'settings.remove.nothing' : 'settings.remove.plan')}
      onCancel={onClose}
      buttons={
        <Button kind="primary" disabledBecause={whyNot} onClick={() => onConfirm(restoreBin)}>
          {t('settings.remove.confirm')}
        </Button>
      }
    >
      {error && <Callout isWarning>{explain(error)}</Callout>}
      {data && <Details removal={data} willRestore={restoreBin} />}
      {restorable > 0 && (
        <Checkbox
          label={t('settings.remove.restore', { count: restorable })}
          checked={restoreBin}
          onChange={setRestoreBin}
        />
      )}
    </ModalPage>
  )
}

function Working() {
  const { t } = useTranslation()
  return (
    <ModalPage
      description={t('changes.working')}
      buttons={<Button onClick={() => void api.Changes.Cancel()}>{t('common.cancel')}</Button>}
    >
      <ProgressBar label={t('changes.working')} progress={useStore(changingProgress)} />
    </ModalPage>
  )
}

function Result({ removal, error, onClose }: { removal?: Removal; error: Error | null; onClose: () => void }) {
  const { t } = useTranslation()
  const isDone = removal?.items.every(({ status }) => status === 'done')
  return (
    <ModalPage
      description={t(isDone ? 'settings.remove.done' : 'settings.remove.partly')}
      buttons={
        <Button kind="primary" autoFocus onClick={onClose}>
          {t('common.close')}
        </Button>
      }
    >
      {error && <Callout isWarning>{explain(error)}</Callout>}
      {removal && <Details removal={removal} />}
    </ModalPage>
  )
}

/** What goes and what stays. In the preview of a restore, the entries that it takes are still counted as in the bin. */
function Details({ removal: { items, homes }, willRestore }: { removal: Removal; willRestore?: boolean }) {
  const { t } = useTranslation()
  const removed = items.filter((item) => !isRestore(item))
  return (
    <div className="stack removal selectable" role="group" tabIndex={0} aria-label={t('settings.remove.title')}>
      {homes.map(({ home, bin, binEntries, restorable, queued, problems }) => (
        <Fragment key={home}>
          {restorable > 0 && !willRestore && (
            <Callout>{t('settings.remove.inBin', { count: restorable, path: bin })}</Callout>
          )}
          {binEntries > restorable && (
            <Callout>{t('settings.remove.copies', { count: binEntries - restorable, path: bin })}</Callout>
          )}
          {queued > 0 && <Callout isWarning>{t('settings.remove.queued', { count: queued })}</Callout>}
          {problems.map((problem, place) => (
            <Callout key={place} isWarning>
              {explain(problem)}
            </Callout>
          ))}
        </Fragment>
      ))}
      {items.some(isRestore) && <ItemList items={items.filter(isRestore)} />}
      {removed.length > 0 && (
        <div className="card">
          {removed.map((item, place) => (
            <Removed key={place} item={item} />
          ))}
        </div>
      )}
    </div>
  )
}

function Removed({ item: { id, status, why, files } }: { item: Item }) {
  const { t } = useTranslation()
  const label = (
    <>
      {t(`settings.remove.parts.${id}`)}
      {files.map((file) => (
        <p key={file.path} className="muted">
          {file.path}
          {file.why && ` · ${explain(file.why)}`}
        </p>
      ))}
      {why && <p>{explain(why)}</p>}
    </>
  )
  return (
    <CardLine label={label}>
      <Badge tone={toneOf(status)}>
        {status === 'planned' ? t('settings.remove.confirm') : t(`changes.status.${status}`)}
      </Badge>
    </CardLine>
  )
}
