import { useOverview } from '../backend/queries'
import { useTranslation } from '../wording/i18n'
import './host.css'

export function HostState() {
  const { t } = useTranslation()
  const { state, readOnly } = useOverview().host
  return (
    <span className="host-state" data-state={state}>
      {t(`frame.host.${readOnly ? 'readOnly' : state}`)}
    </span>
  )
}
