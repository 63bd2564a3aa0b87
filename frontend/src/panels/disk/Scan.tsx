import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query'
import { useEffect, type ReactNode } from 'react'
import * as api from '../../shared/backend/api'
import { searchingProgress } from '../../shared/backend/events'
import { inHome } from '../../shared/backend/kept'
import { SCANS, useOverview } from '../../shared/backend/queries'
import { stage } from '../../shared/changes/changes'
import { Button } from '../../shared/controls/Button'
import { Unreadable } from '../../shared/controls/Placeholder'
import { ProgressBar } from '../../shared/controls/ProgressBar'
import { useStore } from '../../shared/store'
import { useTranslation } from '../../shared/wording/i18n'

/** Goes through the whole home when it is shown, on Refresh, and after a change of Keeper's, but not whenever DSH writes. */
export function useScan<T>(name: string, read: () => Promise<T>) {
  const queued = useOverview().queue.items.length
  const scan = useQuery({
    queryKey: [SCANS, inHome(name), queued],
    queryFn: () => read(),
    staleTime: 0,
    gcTime: 0,
    // A list that became empty meanwhile would lose its ticks.
    placeholderData: keepPreviousData,
  })
  const { refetch } = scan
  useEffect(() => stage.subscribe(() => stage.get()?.name === 'result' && void refetch()), [refetch])
  return scan
}

interface Props<T> {
  scan: UseQueryResult<T>
  /** Says what goes on meanwhile. */
  label: string
  children: (result: T) => ReactNode
}

/** Never shows an earlier result, which a cleanup may have made untrue. */
export function Scanned<T>({ scan, label, children }: Props<T>) {
  if (scan.isFetching) return <Scanning label={label} />
  if (scan.isSuccess) return children(scan.data)
  return (
    <div className="panel-body">
      <Unreadable cause={scan.error} onRetry={() => void scan.refetch()} />
    </div>
  )
}

function Scanning({ label }: { label: string }) {
  const { t } = useTranslation()
  const progress = useStore(searchingProgress)
  useEffect(() => searchingProgress.set(null), [])
  return (
    <div className="panel-body">
      <div className="placeholder">
        <ProgressBar label={label} progress={progress} />
        <p>{label}</p>
        <Button onClick={() => void api.Disk.Cancel()}>{t('common.cancel')}</Button>
      </div>
    </div>
  )
}
