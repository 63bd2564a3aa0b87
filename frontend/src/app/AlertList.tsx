import {
  CircleCheck,
  CircleX,
  ClipboardCheck,
  MessageCircleQuestion,
  ShieldQuestion,
  type LucideIcon,
} from 'lucide-react'
import * as api from '../shared/backend/api'
import { useAlerts } from '../shared/backend/queries'
import { reportFailure } from '../shared/controls/toasts'
import { nameOf } from '../shared/conversations/rows'
import { useSteady } from '../shared/waits/useSteady'
import { Asked, identify, WaitButtons } from '../shared/waits/Wait'
import { useTranslation } from '../shared/wording/i18n'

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
  const alerts = useAlerts()
  const isSteady = useSteady(identify(alerts))
  return (
    <section className="alerts" aria-live="polite" aria-label={t('alerts.title')}>
      {alerts.map((alert) => {
        const { kind, root, title, workspace, tool, subject, message } = alert
        const Icon = icons[kind]!
        const name = nameOf({ title, id: root }, t)
        return (
          <div
            key={`${root} ${identify([alert])}`}
            data-kind={kind}
            title={[name, workspace, tool, subject, message].filter(Boolean).join('\n')}
          >
            <button type="button" onClick={() => void api.Alerts.Open(root).catch(reportFailure)}>
              <Icon />
              <span className="clipped">
                {[t(`alerts.kinds.${kind}`), kind === 'approval' && tool].filter(Boolean).join(' · ')}
              </span>
              <bdi className="clipped">{name}</bdi>
            </button>
            <Asked asked={alert.asked} />
            <WaitButtons alert={alert} isSteady={isSteady} />
          </div>
        )
      })}
    </section>
  )
}
