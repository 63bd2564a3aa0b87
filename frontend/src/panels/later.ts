import type { ComponentType } from 'react'
import { loadedLater } from '../shared/later'

type Others = typeof import('./others')

export const later = (name: keyof Others, Meanwhile?: ComponentType) =>
  loadedLater<object>(async () => (await import('./others'))[name], Meanwhile)
