import { keepPreviousData, useQuery } from '@tanstack/react-query'
import * as api from '../backend/api'
import type { Request } from '../backend/types'

/** Plans a request afresh. The last plan stays in view while the next is made. */
export const usePreview = (request: Request, enabled = true) =>
  useQuery({
    queryKey: ['preview', request],
    queryFn: () => api.Changes.Preview(request),
    enabled,
    placeholderData: enabled ? keepPreviousData : undefined,
    staleTime: 0,
    gcTime: 0,
  })
