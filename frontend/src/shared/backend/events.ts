import { EventsOn } from '../../../wailsjs/runtime/runtime'
import { createStore } from '../store'
import * as api from './api'
import { coalesce } from './coalesce'
import { reload, reloadAlerts, reloadOverview } from './queries'
import type { Progress } from './types'

export const readingProgress = createStore<Progress | null>(null)
export const checkingProgress = createStore<Progress | null>(null)
export const startingProgress = createStore<Progress | null>(null)
export const changingProgress = createStore<Progress | null>(null)
export const backupsProgress = createStore<Progress | null>(null)
export const searchingProgress = createStore<Progress | null>(null)

/** Asked for, because two processes read and an event may be missed or overtaken. */
const followReading = coalesce(async () => readingProgress.set((await api.Homes.Reading()) as Progress | null))

export function subscribeToBackend() {
  EventsOn('reading', () => void followReading())
  EventsOn('changed', () => void reload())
  EventsOn('queue', () => void reloadOverview())
  EventsOn('alerts', () => void reloadAlerts())
  EventsOn('progress', (progress: Progress) => {
    if (progress.work === 'changing') changingProgress.set(progress)
    else if (progress.work === 'checking') checkingProgress.set(progress)
    else if (progress.work === 'backups') backupsProgress.set(progress)
    else if (progress.work === 'starting') startingProgress.set(progress)
    else if (progress.work === 'searching') searchingProgress.set(progress)
  })
}
