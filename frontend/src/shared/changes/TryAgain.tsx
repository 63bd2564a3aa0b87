import type { Item, Request } from '../backend/types'
import { Button } from '../controls/Button'
import { Callout } from '../controls/Callout'
import { isBusy } from '../waits/busy'
import { useTranslation } from '../wording/i18n'
import { review } from './changes'
import { usePreview } from './usePreview'

/** Offers what was skipped because DSH was at work, once it no longer is. */
export function TryAgain({ request, items }: { request: Request; items: Item[] }) {
  const { t } = useTranslation()
  const ids = items.filter(({ status, why }) => status !== 'done' && isBusy(why)).map(({ id }) => id)
  const { data } = usePreview({ ...request, ids }, ids.length > 0)
  const free = data?.items.filter(({ status }) => status === 'planned').map(({ id }) => id) ?? []
  return (
    free.length > 0 && (
      <Callout action={<Button onClick={() => review({ ...request, ids: free })}>{t('alerts.tryAgain')}</Button>}>
        {t('alerts.noLongerBusy', { count: free.length })}
      </Callout>
    )
  )
}
