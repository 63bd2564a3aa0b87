import * as api from '../backend/api'
import { useOverview, reload } from '../backend/queries'
import { Button } from '../controls/Button'
import { Callout } from '../controls/Callout'
import { reportFailure } from '../controls/toasts'
import { explain, useTranslation } from '../wording/i18n'

const MOST_SHOWN = 3

/** Names the files that cannot be read, above every list, because any list may be wrong without them. */
export function Problems() {
  const { t } = useTranslation()
  const { problems, host } = useOverview()
  const readOnly = host.readOnly && <p>{explain(host.why ?? host.reason)}</p>
  if (problems.length === 0) return readOnly && <Callout isWarning>{readOnly}</Callout>
  return (
    <Callout isWarning>
      {readOnly}
      {problems.slice(0, MOST_SHOWN).map((problem, place) => (
        <p key={place}>{explain(problem)}</p>
      ))}
      <p className="muted">{t('frame.unreadableMeans')}</p>
    </Callout>
  )
}

/** Names what a DSH update has stopped. Dismissing them clears the tray's warning too. */
export function Warnings() {
  const { t } = useTranslation()
  const { warnings } = useOverview()
  if (warnings.length === 0) return null
  const dismiss = () => void api.Alerts.DismissWarnings().then(reload, reportFailure)
  return (
    <Callout isWarning action={<Button onClick={dismiss}>{t('common.dismiss')}</Button>}>
      {warnings.map((warning, place) => (
        <p key={place}>{explain(warning)}</p>
      ))}
    </Callout>
  )
}
