import { useMutation, useMutationState } from '@tanstack/react-query'
import * as api from '../backend/api'
import { overviewQuery, queryClient, reload, useOverview } from '../backend/queries'
import type { Range, Settings } from '../backend/types'
import { newTry } from '../controls/toasts'

export type SettingOf<T> = { [K in keyof Settings]: Settings[K] extends T ? K : never }[keyof Settings]

const mutationKey = ['setting']

/** The home's settings, with the changes that are still being saved already in them. */
export function useSettings(): Settings {
  const unsaved = useMutationState({
    filters: { mutationKey, status: 'pending' },
    select: (mutation) => mutation.state.variables,
  })
  return Object.assign({}, useOverview().settings, ...unsaved)
}

/** The values that a number setting may have. */
export const useRange = (name: SettingOf<number>) => (useOverview().ranges as Record<SettingOf<number>, Range>)[name]

/** Waits for pending saves, because a click that leaves a field fires before its value is stored. False if one failed. */
export function settingsSaved(): Promise<boolean> {
  const cache = queryClient.getMutationCache()
  const saves = cache.findAll({ mutationKey, status: 'pending' })
  return new Promise((resolve) => {
    const stop = cache.subscribe(check)
    function check() {
      if (saves.some(({ state }) => state.status === 'pending')) return
      stop()
      resolve(saves.every(({ state }) => state.status === 'success'))
    }
    check()
  })
}

export function useSaveSettings(): (change: Partial<Settings>) => void {
  return useMutation({
    mutationKey,
    scope: { id: 'settings' },
    async mutationFn(change: Partial<Settings>) {
      for (const [key, value] of Object.entries(change)) {
        // A list goes as JSON, because a path may hold a comma.
        await api.Settings.Set(key, Array.isArray(value) ? JSON.stringify(value) : String(value))
      }
      await queryClient.invalidateQueries({ queryKey: overviewQuery.queryKey })
      void reload()
    },
    onMutate: (change) => newTry(`setting ${Object.keys(change).join()}`),
    onError: (cause, _change, report) => report?.(cause),
  }).mutate
}
