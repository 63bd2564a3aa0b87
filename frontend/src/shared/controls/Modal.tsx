import { Dialog } from 'radix-ui'
import { useState, type KeyboardEvent as ReactKeyboardEvent, type ReactNode } from 'react'
import { useStore } from '../store'
import { useTranslation } from '../wording/i18n'
import { Button } from './Button'
import { DialogIsSurfacing, surfacing } from './surfacing'
import { useTyping } from './useTyping'
import './overlays.css'

interface Props {
  title: string
  /** A ModalPage. The dialog stays in place while one page follows another. */
  children: ReactNode
  /** Omit it while the dialog must not be closed. */
  onClose?: () => void
  /** It holds work that was not typed just now, so Escape asks first, as it does after typing. */
  hasDraft?: boolean
}

export function Modal({ title, children, onClose, hasDraft }: Props) {
  // Radix gives the focus back to a trigger element, and these dialogs have none.
  const [opener] = useState(() => document.activeElement)
  const { watch, hasChanges } = useTyping()
  const [isAsking, setAsking] = useState(false)
  function onEscape(event: KeyboardEvent) {
    // A held key was meant for what it closed first.
    const isOurs = !event.repeat
    if (isOurs && !hasDraft && !hasChanges()) return
    event.preventDefault()
    if (isOurs && onClose) setAsking(true)
  }
  const isSurfacing = useStore(surfacing)
  function dropStrayEnter(event: ReactKeyboardEvent) {
    const isStray = isSurfacing || event.repeat
    if (event.key !== 'Enter' || !isStray || event.target instanceof HTMLTextAreaElement) return
    event.preventDefault()
    event.stopPropagation()
  }
  return (
    <Dialog.Root open onOpenChange={() => onClose?.()}>
      <Dialog.Portal>
        <Dialog.Overlay className="backdrop" />
        <Dialog.Content
          ref={watch}
          className="modal"
          onEscapeKeyDown={onEscape}
          onKeyDownCapture={dropStrayEnter}
          onInteractOutside={(event) => event.preventDefault()}
          onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
        >
          <Dialog.Title>{title}</Dialog.Title>
          <DialogIsSurfacing value={isSurfacing}>{children}</DialogIsSurfacing>
          {isAsking && <DiscardQuestion onKeep={() => setAsking(false)} onDiscard={onClose} />}
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  )
}

function DiscardQuestion({ onKeep, onDiscard }: { onKeep: () => void; onDiscard?: () => void }) {
  const { t } = useTranslation()
  const buttons = (
    <>
      <Button onClick={onKeep}>{t('common.discard.keep')}</Button>
      <Button kind="danger" onClick={onDiscard}>
        {t('common.discard.confirm')}
      </Button>
    </>
  )
  return (
    <Modal title={t('common.discard.title')} onClose={onKeep}>
      <ModalPage description={t('common.discard.text')} buttons={buttons} />
    </Modal>
  )
}

interface PageProps {
  description: string
  /** Puts Cancel before the buttons. */
  onCancel?: () => void
  buttons: ReactNode
  children?: ReactNode
}

export function ModalPage({ description, onCancel, buttons, children }: PageProps) {
  const { t } = useTranslation()
  return (
    <>
      <Dialog.Description aria-live="polite">{description}</Dialog.Description>
      {children}
      <div className="modal-buttons">
        {onCancel && <Button onClick={onCancel}>{t('common.cancel')}</Button>}
        {buttons}
      </div>
    </>
  )
}
