import { notifyManager, QueryClient, useQuery } from '@tanstack/react-query'
import { createContext, use } from 'react'
import { firstPaint } from '../painted'
import * as api from './api'
import { coalesce } from './coalesce'
import { readConversations, takeListing } from './listing'
import type { BinEntry, Finding, Listing, Overview, Workspace } from './types'

// With the default timer, a box that saves its tick springs back for a moment after the click.
notifyManager.setScheduler(queueMicrotask)

export const queryClient = new QueryClient({
  defaultOptions: {
    // The backend says when something changed, and answers without a network.
    queries: { staleTime: Infinity, retry: false, networkMode: 'always', refetchOnWindowFocus: false },
    mutations: { networkMode: 'always' },
  },
})

const homeQuery = <T>(name: string, read: () => Promise<T>) => ({ queryKey: ['home', name], queryFn: () => read() })

export const overviewQuery = homeQuery('overview', api.Homes.Overview)
export const conversationsQuery = { ...homeQuery('conversations', readConversations), structuralSharing: false }

export const lastOverview = () => queryClient.getQueryData<Overview>(overviewQuery.queryKey)

export const useConversations = () => useQuery(conversationsQuery)
export const useSnapshots = () => useQuery(homeQuery('snapshots', api.App.SnapshotStats))
const workspacesQuery = homeQuery('workspaces', api.Conversations.Workspaces)
export const useWorkspaces = () => useQuery(workspacesQuery)
const binQuery = homeQuery('bin', api.Changes.Bin)
export const useBinEntries = () => useQuery(binQuery)
export const lastBinEntries = () => queryClient.getQueryData<BinEntry[]>(binQuery.queryKey) ?? []

// One check feeds two panels: Doctor has the damage, and Cache & ungrouped the rest.
const findingsQuery = homeQuery('findings', () => firstPaint.then(api.Doctor.Findings))
const onlyDamage = (findings: Finding[]) => findings.filter(({ kind }) => kind === 'damaged')
const withoutDamage = (findings: Finding[]) => findings.filter(({ kind }) => kind !== 'damaged')
export const useDamage = () => useQuery({ ...findingsQuery, select: onlyDamage })
export const useFindings = () => useQuery({ ...findingsQuery, select: withoutDamage })
export const useChecked = () => useQuery(homeQuery('checked', api.Doctor.Checked))
export const useRestorePoints = () => useQuery(homeQuery('restore points', api.Starting.Points))
export const useChangesSince = (point: string) => useQuery(homeQuery(`since ${point}`, () => api.Starting.Since(point)))
export const usePluginSwitches = () => useQuery(homeQuery('plugin switches', api.Starting.Plugins))
export const useLastTrial = () => useQuery(homeQuery('trial', api.Starting.LastTrial))

export const useBackupContents = (from: string, id: string) =>
  useQuery({ ...homeQuery(`backup ${from} ${id}`, () => api.Backups.Browse(from, id)), gcTime: 0 })

const alertsQuery = homeQuery('alerts', api.Alerts.List)
export const useAlerts = () => useQuery(alertsQuery).data ?? []
export const reloadAlerts = coalesce(
  async () => void queryClient.setQueryData(alertsQuery.queryKey, await api.Alerts.List()),
)

/** A window that the tray has just started shows the tray's lists, until its own process has read the home. */
async function takeTraysLists() {
  const response = await fetch('/lists.json')
  if (response.status !== 200) return
  const lists = (await response.json()) as { overview: Overview; workspaces: Workspace[]; conversations: Listing }
  const offer = (queryKey: string[], value: unknown) => queryClient.setQueryData(queryKey, (own) => own ?? value)
  offer(overviewQuery.queryKey, lists.overview)
  offer(workspacesQuery.queryKey, lists.workspaces)
  offer(conversationsQuery.queryKey, takeListing(lists.conversations))
  void firstPaint.then(reload)
}

/** Asks for what the frame and nearly every panel show, before anything is drawn. */
export async function askAhead() {
  // Without them, the queries below ask this process.
  await takeTraysLists().catch(() => undefined)
  await Promise.all([
    queryClient.prefetchQuery(conversationsQuery),
    queryClient.prefetchQuery(overviewQuery),
    queryClient.prefetchQuery(workspacesQuery),
  ])
}

/** Follows a running queue without reading every list again. */
export const reloadOverview = coalesce(() => queryClient.refetchQueries({ queryKey: overviewQuery.queryKey }))

/** Reads again what is on screen. A hidden panel reads when it is next shown. */
export const reload = coalesce(async () => {
  const home = { queryKey: ['home'] }
  // A read that is under way may have begun before the change, and invalidating does not restart a first read.
  if (queryClient.isFetching(home))
    await queryClient.refetchQueries({ ...home, fetchStatus: 'fetching' }, { cancelRefetch: false })
  await queryClient.invalidateQueries(home)
})

/** Starts the keys of queries that read every log. They run again on Refresh, but not after each change. */
export const SCANS = 'scans'
export const rescan = () => void queryClient.invalidateQueries({ queryKey: [SCANS] })

export const forgetHome = () => queryClient.removeQueries({ queryKey: ['home'] })

export const OverviewContext = createContext<Overview | null>(null)

export function useOverview(): Overview {
  const overview = use(OverviewContext)
  if (!overview) throw new Error('useOverview needs an open home')
  return overview
}
