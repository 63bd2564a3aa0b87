import { Inbox, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { readingProgress } from '../backend/events'
import { reload } from '../backend/queries'
import { useStore } from '../store'
import { explain, useTranslation } from '../wording/i18n'
import { Button } from './Button'
import { ProgressBar } from './ProgressBar'
import './controls.css'

// Placeholders for content that is empty, not read yet, or unreadable.

export function Empty({ children }: { children: string }) {
  return (
    <div className="placeholder">
      <Inbox />
      <p>{children}</p>
    </div>
  )
}

export function Reading() {
  const { t } = useTranslation()
  const progress = useStore(readingProgress)
  return (
    <div className="placeholder">
      <ProgressBar label={t('common.reading')} progress={progress} />
      <p>{progress ? t('common.readingLogs', { ...progress }) : t('common.reading')}</p>
    </div>
  )
}

export function Unreadable({
  cause,
  onRetry = reload,
  children,
}: {
  cause: unknown
  onRetry?: () => void
  children?: ReactNode
}) {
  const { t } = useTranslation()
  return (
    <div className="placeholder" role="alert">
      <TriangleAlert className="warning" />
      <p className="selectable">{explain(cause)}</p>
      <div className="inline">
        <Button onClick={() => onRetry()}>{t('common.tryAgain')}</Button>
        {children}
      </div>
    </div>
  )
}
