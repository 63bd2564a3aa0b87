import { useMutation, useQuery } from '@tanstack/react-query'
import { Square } from 'lucide-react'
import * as api from '../shared/backend/api'
import { reload } from '../shared/backend/queries'
import { Button } from '../shared/controls/Button'
import { reportFailure } from '../shared/controls/toasts'
import { useConversationsById } from '../shared/conversations/useConversationsById'
import { useSteady } from '../shared/waits/useSteady'
import { Asked, identify, WaitButtons } from '../shared/waits/Wait'
import { useTranslation } from '../shared/wording/i18n'

/** What the conversation and its subagents wait for. */
export function Waits({ id }: { id: string }) {
  const { t } = useTranslation()
  const { data: waits = [] } = useQuery({
    queryKey: ['home', 'waits', id],
    queryFn: () => api.Alerts.Pending(id),
    gcTime: 0,
  })
  const isSteady = useSteady(identify(waits))
  return (
    waits.length > 0 && (
      <section className="waits" aria-label={t('alerts.waiting')} tabIndex={0}>
        {waits.map((alert) => (
          <div key={identify([alert])}>
            <header>
              <h2>
                {[t(`alerts.kinds.${alert.kind}`), alert.kind === 'approval' && alert.tool]
                  .concat(alert.id !== id && t('conversation.marks.subagent'))
                  .filter(Boolean)
                  .join(' · ')}
              </h2>
              <WaitButtons alert={alert} isSteady={isSteady} />
              {!alert.wait && <span className="muted">{t('alerts.notConnected')}</span>}
            </header>
            <Asked asked={alert.asked} />
          </div>
        ))}
      </section>
    )
  )
}

/** A wait has this button of its own. */
export function StopButton({ id }: { id: string }) {
  const { t } = useTranslation()
  const { stoppable, waiting } = useConversationsById().get(id) ?? {}
  const stop = useMutation({ mutationFn: () => api.Alerts.Stop(id, ''), onError: reportFailure, onSettled: reload })
  return (
    stoppable &&
    !waiting && (
      <div className="panel-bar-end">
        <Button icon={Square} disabledBecause={stop.isPending && t('alerts.stopping')} onClick={() => stop.mutate()}>
          {t('alerts.stop')}
        </Button>
      </div>
    )
  )
}
