import { useTranslation } from 'react-i18next'
import * as api from '../../shared/backend/api'
import { reload } from '../../shared/backend/queries'
import type { Notice } from '../../shared/backend/types'
import { Button } from '../../shared/controls/Button'
import { Callout } from '../../shared/controls/Callout'
import { reportFailure } from '../../shared/controls/toasts'
import { nameOf } from '../../shared/conversations/rows'
import { explain } from '../../shared/wording/i18n'
import './queue.css'

const dismiss = () => void api.Changes.DismissNotices().catch(reportFailure).then(reload)

/** The queued changes that were skipped or failed. */
export function Notices({ notices }: { notices: Notice[] }) {
  const { t } = useTranslation()
  const heading = t('queue.notices', { count: notices.length })
  return (
    <Callout isWarning action={<Button onClick={dismiss}>{t('common.dismiss')}</Button>}>
      <strong>{heading}</strong>
      <ul className="notices" tabIndex={0} aria-label={heading}>
        {notices.map((notice, place) => (
          <li key={place}>
            {t('queue.notice', {
              action: t(`changes.action.${notice.action}`),
              name: nameOf(notice, t),
              why: explain(notice.why ?? notice.reason),
            })}
          </li>
        ))}
      </ul>
    </Callout>
  )
}
