import { useMutation, useQuery } from '@tanstack/react-query'
import { api } from '../../shared/backend/api'
import { reload } from '../../shared/backend/queries'
import { MINUTE } from '../../shared/time'

export type Eligibility = Awaited<ReturnType<typeof api.AutoArchive>>['conversations'][number]
export type Run = Awaited<ReturnType<typeof api.AutoArchiveRuns>>[number]

// A conversation falls due with no change to any file.
export const useAutoArchive = () =>
  useQuery({ queryKey: ['home', 'auto-archive'], queryFn: () => api.AutoArchive(), refetchInterval: MINUTE })

export const useRuns = () => useQuery({ queryKey: ['home', 'runs'], queryFn: () => api.AutoArchiveRuns() })

export const usePreviewRun = () => useMutation({ mutationFn: () => api.PreviewRun(), onSuccess: () => void reload() })
