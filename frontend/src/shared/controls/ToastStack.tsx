import { CircleCheck, TriangleAlert, X } from 'lucide-react'
import { useEffect, type CSSProperties } from 'react'
import { useStore } from '../store'
import { useTranslation } from '../wording/i18n'
import { Button, IconButton } from './Button'
import { footerHeight, makeRoomFor } from './toastRoom'
import { endToast, removeToast, toasts } from './toasts'
import './toasts.css'

/** Dismisses the focused message, or else the newest. Whatever else uses an Escape prevents its default. */
function dismissOnEscape(event: KeyboardEvent) {
  // A held key was meant for what it closed first.
  if (event.key !== 'Escape' || event.defaultPrevented || event.repeat) return
  const focused = document.activeElement?.closest<HTMLElement>('.toast')?.dataset.slot
  const toast = toasts.get().find(({ slot }) => slot === focused) ?? toasts.get().at(-1)
  if (toast) endToast(toast)
}

/** Many messages scroll, and the newest must be seen. */
const bringIntoSight = (toast: HTMLElement | null) => toast?.parentElement?.scrollTo({ top: toast.offsetTop })

export function ToastStack() {
  const { t } = useTranslation()
  useEffect(() => {
    window.addEventListener('keydown', dismissOnEscape)
    return () => window.removeEventListener('keydown', dismissOnEscape)
  }, [])
  const place = { '--footer-height': `${useStore(footerHeight)}px` } as CSSProperties
  return (
    <section ref={makeRoomFor} className="toasts" style={place} aria-live="polite" aria-label={t('common.messages')}>
      {useStore(toasts).map((toast) => (
        <div
          ref={bringIntoSight}
          className="toast"
          key={toast.slot}
          data-slot={toast.slot}
          role={toast.isFailure ? 'alert' : undefined}
        >
          {toast.isFailure ? <TriangleAlert className="warning" /> : <CircleCheck className="accent" />}
          <div className="toast-text selectable">
            {toast.text}
            {toast.detail && <p className="muted">{toast.detail}</p>}
          </div>
          {toast.actions?.map((action) => (
            <Button
              key={action.label}
              onClick={() => {
                if (action.closes) removeToast(toast)
                action.run()
              }}
            >
              {action.label}
            </Button>
          ))}
          <IconButton icon={X} label={t('common.dismiss')} onClick={() => endToast(toast)} />
        </div>
      ))}
    </section>
  )
}
