import { ChevronDown, ChevronUp, TriangleAlert } from 'lucide-react'
import { useOverview } from '../shared/backend/queries'
import { endVisit, visitPanel } from '../shared/panel/visit'
import { showPanel, usePreference } from '../shared/settings/preferences'
import { useStore } from '../shared/store'
import { useTranslation } from '../shared/wording/i18n'
import { visits } from '../viewer/open'

/** Opens the queue, and then goes back to where the user was. */
export function QueueButton() {
  const { t } = useTranslation()
  const { items, notices, running } = useOverview().queue
  const isCovered = useStore(visits).length > 0
  const isOpen = usePreference('panel') === 'queue' && !isCovered
  const close = () => endVisit() || showPanel('conversations')
  return (
    <button
      type="button"
      className={items.length > 0 ? 'accent' : undefined}
      aria-expanded={isOpen}
      onClick={isOpen ? close : () => visitPanel('queue')}
    >
      {running ? t('queue.runningShort', { ...running }) : t('frame.queued', { count: items.length })}{' '}
      {notices.length > 0 && (
        <>
          <TriangleAlert className="warning" />
          <span className="warning">{t('frame.didNotRun', { count: notices.length })}</span>
        </>
      )}
      {isOpen ? <ChevronDown /> : <ChevronUp />}
    </button>
  )
}
