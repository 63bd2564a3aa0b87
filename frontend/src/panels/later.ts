import type { ComponentType } from 'react'
import { loadedLater } from '../shared/later'
import { EarlyField } from './search/EarlyField'

type Others = typeof import('./others')

const later = (name: keyof Others, Meanwhile?: ComponentType) =>
  loadedLater<object>(async () => (await import('./others'))[name], Meanwhile)

export const ArchivePanel = later('ArchivePanel')
export const AutoArchivePanel = later('AutoArchivePanel')
export const BackupsPanel = later('BackupsPanel')
export const BinPanel = later('BinPanel')
export const CachePanel = later('CachePanel')
export const DeletePanel = later('DeletePanel')
export const DoctorPanel = later('DoctorPanel')
export const FavoritesPanel = later('FavoritesPanel')
export const SearchPanel = later('SearchPanel', EarlyField)
export const SettingsPanel = later('SettingsPanel')
export const SnapshotsPanel = later('SnapshotsPanel')
export const StartPanel = later('StartPanel')
export const UsageTabs = later('UsageTabs')
