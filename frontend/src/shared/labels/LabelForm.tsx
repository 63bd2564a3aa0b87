import type { ReactNode } from 'react'
import { Button } from '../controls/Button'
import { Callout } from '../controls/Callout'
import { Modal, ModalPage } from '../controls/Modal'
import { explain, useTranslation } from '../wording/i18n'

interface Props {
  title: string
  description: string
  children: ReactNode
  /** Escape asks before it drops this. */
  hasDraft?: boolean
  failure?: unknown
  disabledBecause?: string | false
  onSave: () => void
  onClose: () => void
}

/** The frame of the three dialogs. */
export function LabelForm({ title, description, children, hasDraft, failure, ...save }: Props) {
  const { t } = useTranslation()
  const saveButton = (
    <Button kind="primary" disabledBecause={save.disabledBecause} onClick={save.onSave}>
      {t('labels.save')}
    </Button>
  )
  return (
    <Modal title={title} hasDraft={hasDraft} onClose={save.onClose}>
      <ModalPage description={description} onCancel={save.onClose} buttons={saveButton}>
        <div className="stack label-form">{children}</div>
        {!!failure && <Callout isWarning>{explain(failure)}</Callout>}
      </ModalPage>
    </Modal>
  )
}
