import { useTranslation } from 'react-i18next'
import { useOverview } from '../backend/queries'
import { Callout } from '../controls/Callout'
import { explain } from '../wording/i18n'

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
