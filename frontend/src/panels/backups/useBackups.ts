import { useQuery } from '@tanstack/react-query'
import * as api from '../../shared/backend/api'
import { SCANS, useOverview } from '../../shared/backend/queries'

/** The backups in a folder. They are not read after every change in the home, which would keep a drive from sleeping. */
export const useBackups = (from: string) =>
  useQuery({
    queryKey: [SCANS, 'backups', from, useOverview().backups.lastAt],
    queryFn: () => (from ? api.Backups.List(from) : []),
    gcTime: 0,
  })
