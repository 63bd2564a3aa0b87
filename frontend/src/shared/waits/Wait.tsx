import { useMutation } from '@tanstack/react-query'
import * as api from '../backend/api'
import { reload } from '../backend/queries'
import type { Alert } from '../backend/types'
import { Button } from '../controls/Button'
import { reportFailure } from '../controls/toasts'
import { useTranslation } from '../wording/i18n'
import './waits.css'

/** Changes whenever one wait takes another's place. */
export const identify = (alerts: Alert[]) => alerts.map(({ key, since, wait }) => `${key} ${since} ${wait}`).join()

/** What a wait asks. All of it is the model's own text. */
export function Asked({ asked }: Pick<Alert, 'asked'>) {
  const { t } = useTranslation()
  if (!asked) return null
  const { target, access, reason, plan, questions } = asked
  return (
    <div className="asked selectable">
      {target && <code>{target}</code>}
      {[reason, plan].map((text, place) => text && <p key={place}>{text}</p>)}
      {access && <p className="muted">{t('alerts.access', { access })}</p>}
      {questions.map(({ text, options }, place) => (
        <div key={place}>
          <p>{text}</p>
          <ul>
            {options.map((option, at) => (
              <li key={at}>{option}</li>
            ))}
          </ul>
        </div>
      ))}
    </div>
  )
}

export const openInDsh = (id: string) => void api.Alerts.OpenInDSH(id).catch(reportFailure)

/** Each button is tied to this very wait. None approves. */
export function WaitButtons({ alert, isSteady }: { alert: Alert; isSteady: boolean }) {
  const { t } = useTranslation()
  const { root, kind, wait, rejectable } = alert
  const ending = useMutation({
    mutationFn: (end: typeof api.Alerts.Stop) => end(root, wait!),
    onError: reportFailure,
    onSettled: reload,
  })
  if (!wait) return null
  const notYet = ending.isPending ? t('changes.working') : !isSteady && t('alerts.justChanged')
  return (
    <div className="wait-buttons">
      <Button onClick={() => openInDsh(root)}>{t('alerts.open')}</Button>
      {kind === 'approval' && (
        <Button
          disabledBecause={rejectable ? notYet : t('alerts.notRejectable')}
          onClick={() => ending.mutate(api.Alerts.Reject)}
        >
          {t('alerts.reject')}
        </Button>
      )}
      <Button disabledBecause={notYet} onClick={() => ending.mutate(api.Alerts.Stop)}>
        {t('alerts.stop')}
      </Button>
    </div>
  )
}
