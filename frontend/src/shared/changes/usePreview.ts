import { keepPreviousData, useQuery } from '@tanstack/react-query'
import * as api from '../backend/api'
import type { Request } from '../backend/types'
import { isBusy, useFollowBusy } from '../waits/busy'

/** Plans a request afresh. The last plan stays in view while the next is made. */
export function usePreview(request: Request, enabled = true) {
  const preview = useQuery({
    queryKey: ['preview', request],
    queryFn: () => api.Changes.Preview(request),
    enabled,
    placeholderData: enabled ? keepPreviousData : undefined,
    staleTime: 0,
    gcTime: 0,
  })
  useFollowBusy(!preview.isFetching && !!preview.data?.items.some(({ why }) => isBusy(why)), preview.refetch)
  return preview
}
