import { EventsOn } from '../../../wailsjs/runtime/runtime'
import { createStore } from '../store'
import { reload, reloadAlerts, reloadOverview } from './queries'
import type { Progress } from './types'

export const readingProgress = createStore<Progress | null>(null)
export const checkingProgress = createStore<Progress | null>(null)
export const startingProgress = createStore<Progress | null>(null)
export const changingProgress = createStore<Progress | null>(null)
export const backupsProgress = createStore<Progress | null>(null)

export function subscribeToBackend() {
  EventsOn('changed', () => void reload())
  EventsOn('queue', () => void reloadOverview())
  EventsOn('alerts', () => void reloadAlerts())
  EventsOn('progress', (progress: Progress) => {
    if (progress.work === 'changing') changingProgress.set(progress)
    else if (progress.work === 'checking') checkingProgress.set(progress)
    else if (progress.work === 'backups') backupsProgress.set(progress)
    else if (progress.work === 'starting') startingProgress.set(progress)
    else readingProgress.set(progress.done < progress.total ? progress : null)
  })
}
