import { ItemList } from '../../shared/changes/ItemList'
import { byStatus } from '../../shared/changes/tally'
import { Button } from '../../shared/controls/Button'
import { Modal, ModalPage } from '../../shared/controls/Modal'
import { explain, useTranslation } from '../../shared/wording/i18n'
import type { usePreviewRun } from './backend'

/** The result of a run while Preview only is on. */
export function PreviewedRun({ run: { data, error, reset } }: { run: ReturnType<typeof usePreviewRun> }) {
  const { t } = useTranslation()
  const items = data?.items
  const outcome = items ? t('autoarchive.previewed', { count: byStatus(items).planned.length }) : t('changes.planning')
  return (
    <Modal title={t('autoarchive.settings.autoArchivePreviewOnly')} onClose={reset}>
      <ModalPage
        description={error ? explain(error) : outcome}
        buttons={<Button onClick={reset}>{t('common.close')}</Button>}
      >
        {!!items?.length && <ItemList items={items} asked="auto-archive" />}
      </ModalPage>
    </Modal>
  )
}
