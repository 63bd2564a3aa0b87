import { useIsMutating, useQuery } from '@tanstack/react-query'
import * as api from '../../shared/backend/api'
import { ItemList } from '../../shared/changes/ItemList'
import { byStatus } from '../../shared/changes/tally'
import { Button } from '../../shared/controls/Button'
import { Callout } from '../../shared/controls/Callout'
import { Modal, ModalPage } from '../../shared/controls/Modal'
import { useSettings } from '../../shared/settings/useSettings'
import { explain, joinSentences, useTranslation } from '../../shared/wording/i18n'

const actions = { autoArchive: 'archive', autoDropCache: 'drop-cache', autoCleanSnapshots: 'clean-snapshots' }
export type Job = keyof typeof actions

/** Shows what a job would take, before it goes on the schedule. */
export function SwitchOnDialog({ job, onConfirm, onClose }: { job: Job; onConfirm: () => void; onClose: () => void }) {
  const { t } = useTranslation()
  // The click that opened this may also have left a threshold's field, which is still being saved.
  const isSaving = useIsMutating() > 0
  const preview = useQuery({
    queryKey: ['home', 'schedule-preview', job],
    queryFn: () => api.AutoArchive.PreviewSchedule(actions[job]),
    enabled: !isSaving,
    gcTime: 0,
  })
  const limit = useSettings().autoArchiveMaxPerRun
  const items = preview.data?.items ?? []
  const count = byStatus(items).planned.length
  const outlook = joinSentences([
    count > 0
      ? t('autoarchive.switchOn.takes', { count })
      : t(items.length > 0 ? 'autoarchive.switchOn.takesNoneNow' : 'autoarchive.switchOn.takesNothing'),
    items.length > count && t('changes.willSkip', { count: items.length - count }),
  ])
  const confirm = () => {
    onConfirm()
    onClose()
  }
  return (
    <Modal title={t(`autoarchive.switchOn.${job}`)} onClose={onClose}>
      <ModalPage
        description={preview.isPending ? t('changes.planning') : outlook}
        onCancel={onClose}
        buttons={
          <Button
            kind="primary"
            disabledBecause={preview.isError ? explain(preview.error) : preview.isPending && t('changes.planning')}
            onClick={confirm}
          >
            {t('autoarchive.switchOn.confirm')}
          </Button>
        }
      >
        {preview.isError && <Callout isWarning>{explain(preview.error)}</Callout>}
        {items.length > 0 && <ItemList items={items} />}
        {items.length === limit && <p className="muted">{t('autoarchive.switchOn.atLimit')}</p>}
        <Callout>{t(`autoarchive.remarks.${job}`)}</Callout>
      </ModalPage>
    </Modal>
  )
}
