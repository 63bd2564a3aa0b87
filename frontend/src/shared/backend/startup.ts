import { clearToasts, newTry } from '../controls/toasts'
import { createStore, useStore } from '../store'
import * as api from './api'
import { forgetHome } from './queries'
import type { Startup } from './types'

export const startup = createStore<Startup>()
export const useStartup = () => useStore(startup)

/** Runs one of the calls that may open another home, and drops what belonged to the old one. */
export async function switchHome(open: () => Promise<Startup>) {
  const report = newTry('home')
  try {
    const next = await open()
    if (next.home !== startup.get().home) {
      forgetHome()
      clearToasts()
    }
    startup.set(next)
  } catch (error) {
    report(error)
  }
}

export const leaveSample = () => void switchHome(api.Homes.LeaveSample)
