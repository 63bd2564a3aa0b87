import {
  CircleCheck,
  CircleX,
  ClipboardCheck,
  MessageCircleQuestion,
  ShieldQuestion,
  type LucideIcon,
} from 'lucide-react'
import { useTranslation } from 'react-i18next'
import * as api from '../shared/backend/api'
import { useAlerts } from '../shared/backend/queries'
import { reportFailure } from '../shared/controls/toasts'
import { nameOf } from '../shared/conversations/rows'

const icons: Record<string, LucideIcon> = {
  approval: ShieldQuestion,
  question: MessageCircleQuestion,
  'plan-review': ClipboardCheck,
  finished: CircleCheck,
  error: CircleX,
}

/** The conversations that wait for the user, and those that have just ended. */
export function AlertList() {
  const { t } = useTranslation()
  return (
    <section className="alerts" aria-live="polite" aria-label={t('alerts.title')}>
      {useAlerts().map(({ key, kind, root, title, workspace, tool, message }) => {
        const Icon = icons[kind]!
        const name = nameOf({ title, id: root }, t)
        return (
          <button
            key={`${root} ${key}`}
            type="button"
            data-kind={kind}
            title={[name, workspace, tool, message].filter(Boolean).join('\n')}
            onClick={() => void api.Alerts.Open(root).catch(reportFailure)}
          >
            <Icon />
            <span className="clipped">
              {[t(`alerts.kinds.${kind}`), kind === 'approval' && tool].filter(Boolean).join(' · ')}
            </span>
            <bdi className="clipped">{name}</bdi>
          </button>
        )
      })}
    </section>
  )
}
