import { useMutation, useQuery } from '@tanstack/react-query'
import * as api from '../../shared/backend/api'
import { changingProgress } from '../../shared/backend/events'
import { reload } from '../../shared/backend/queries'
import type { Offer } from '../../shared/backend/types'
import { byStatus } from '../../shared/changes/tally'
import { asNewTry, showToast } from '../../shared/controls/toasts'
import { explain, t } from '../../shared/wording/i18n'

// Keeper does not watch DSH's profiles, so these are read again whenever the user comes back.
export const usePlugins = () =>
  useQuery({
    queryKey: ['home', 'plugins'],
    queryFn: () => api.Plugins.Find(),
    staleTime: 0,
    refetchOnWindowFocus: true,
  })

export function useImport() {
  return useMutation({
    mutationFn(offers: Offer[]) {
      changingProgress.set(null)
      return api.Plugins.Import(offers.map(({ id }) => id))
    },
    onSuccess({ items }) {
      const { done, failed, skipped } = byStatus(items)
      const why = [...failed, ...skipped][0]?.why
      showToast({
        slot: 'imported',
        text: t('plugins.imported', { count: done.length }),
        detail: why && t('plugins.leftOut', { why: explain(why) }),
        isFailure: !!why,
      })
    },
    ...asNewTry('plugins'),
    onSettled: reload,
  })
}
