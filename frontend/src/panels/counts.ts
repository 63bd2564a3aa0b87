import { useDamage, useFindings, useOverview } from '../shared/backend/queries'
import { useSettings } from '../shared/settings/useSettings'
import { isSpared } from './cache/findings'

// The sidebar's numbers lie apart from their panels, which load later.

export function useFindingCount(): number {
  const { spareMarkedGhosts } = useSettings()
  return useFindings().data?.filter((finding) => !isSpared(finding, spareMarkedGhosts)).length ?? 0
}

export const useBinCount = () => useOverview().binEntries

export const useBackupWarnings = () => (useOverview().backups.warning ? 1 : 0)

export const useDamageCount = () => useDamage().data?.filter(({ note }) => !note).length ?? 0
