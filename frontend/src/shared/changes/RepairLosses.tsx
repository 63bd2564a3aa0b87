import { useDamage } from '../backend/queries'
import type { Item } from '../backend/types'
import { Callout } from '../controls/Callout'
import { nameOf } from '../conversations/rows'
import { explain, useTranslation } from '../wording/i18n'

const MOST_NAMED = 2

/** Shows the data that the repairs lose. In a long list it could be overlooked. */
export function RepairLosses({ planned }: { planned: Item[] }) {
  const { t } = useTranslation()
  const losses = new Map(useDamage().data?.map(({ id, loses }) => [id, loses]))
  const costly = planned.filter(({ id }) => losses.get(id))
  if (costly.length === 0) return null
  return (
    <Callout isWarning>
      {costly.slice(0, MOST_NAMED).map((item) => (
        <p key={item.id}>
          <bdi>
            <strong>{nameOf(item, t)}</strong>
          </bdi>{' '}
          · {explain(losses.get(item.id))}
        </p>
      ))}
      {costly.length > MOST_NAMED && <p>{t('changes.moreLosses', { count: costly.length - MOST_NAMED })}</p>}
    </Callout>
  )
}
