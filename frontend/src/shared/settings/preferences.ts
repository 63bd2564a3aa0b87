import { useSyncExternalStore } from 'react'
import { closeViewer } from '../../viewer/open'
import * as api from '../backend/api'
import { coalesce } from '../backend/coalesce'
import type { Preferences } from '../backend/types'
import { newTry } from '../controls/toasts'
import { createStore } from '../store'

export const preferences = createStore<Preferences>()

export function usePreference<K extends keyof Preferences>(name: K): Preferences[K] {
  return useSyncExternalStore(preferences.subscribe, () => preferences.get()[name])
}

// Wails runs calls side by side, so an older save could otherwise land last.
const save = coalesce(() => api.Settings.SavePreferences(preferences.get()).catch(newTry('preferences')))

export function setPreferences(change: Partial<Preferences>) {
  preferences.set({ ...preferences.get(), ...change })
  void save()
}

export function showPanel(panel: string) {
  closeViewer()
  setPreferences({ panel })
}
