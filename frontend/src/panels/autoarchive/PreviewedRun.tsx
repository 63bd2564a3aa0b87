import { useTranslation } from 'react-i18next'
import type { Item } from '../../shared/backend/types'
import { ItemList } from '../../shared/changes/ItemList'
import { byStatus } from '../../shared/changes/tally'
import { Button } from '../../shared/controls/Button'
import { Modal, ModalPage } from '../../shared/controls/Modal'
import { explain } from '../../shared/wording/i18n'

interface Props {
  /** Undefined until the run is over. */
  items?: Item[]
  error: Error | null
  onClose: () => void
}

/** The result of a run while Preview only is on. */
export function PreviewedRun({ items, error, onClose }: Props) {
  const { t } = useTranslation()
  const outcome = items ? t('autoarchive.previewed', { count: byStatus(items).planned.length }) : t('changes.planning')
  return (
    <Modal title={t('autoarchive.settings.autoArchivePreviewOnly')} onClose={onClose}>
      <ModalPage
        description={error ? explain(error) : outcome}
        buttons={<Button onClick={onClose}>{t('common.close')}</Button>}
      >
        {!!items?.length && <ItemList items={items} />}
      </ModalPage>
    </Modal>
  )
}
