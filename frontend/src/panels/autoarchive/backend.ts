import { useMutation, useQuery } from '@tanstack/react-query'
import * as api from '../../shared/backend/api'
import { reload } from '../../shared/backend/queries'
import { MINUTE } from '../../shared/time'

// Poll, because a conversation becomes due without any file changing.
export const useAutoArchive = () =>
  useQuery({ queryKey: ['home', 'auto-archive'], queryFn: () => api.AutoArchive.Status(), refetchInterval: MINUTE })

export const useRuns = () => useQuery({ queryKey: ['home', 'runs'], queryFn: () => api.AutoArchive.History() })

export const usePreviewRun = () =>
  useMutation({ mutationFn: () => api.AutoArchive.PreviewRun(), onSuccess: () => void reload() })
