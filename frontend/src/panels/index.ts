import {
  Archive,
  BrushCleaning,
  CalendarClock,
  ChartColumn,
  Clock,
  Compass,
  DatabaseBackup,
  History,
  MessagesSquare,
  PackageOpen,
  Search,
  Settings,
  Star,
  Stethoscope,
  Trash2,
} from 'lucide-react'
import type { PanelDefinition } from '../shared/panel/definition'
import { ConversationsPanel } from './conversations/ConversationsPanel'
import { useBackupWarnings, useBinCount, useDamageCount, useFindingCount } from './counts'
import { later } from './later'
import { QueuePanel } from './queue/QueuePanel'
import { EarlyField } from './search/EarlyField'

interface Group {
  /** The key of its caption. */
  caption?: string
  panels: PanelDefinition[]
}

/** The sidebar, top to bottom. A new panel needs a line here, a folder, and a locale file in each language. */
export const panelGroups: Group[] = [
  {
    panels: [
      { id: 'search', icon: Search, Content: later('SearchPanel', EarlyField) },
      { id: 'conversations', icon: MessagesSquare, Content: ConversationsPanel },
      { id: 'usage', icon: ChartColumn, Content: later('UsageTabs') },
    ],
  },
  {
    caption: 'frame.groups.tidy',
    panels: [
      { id: 'start', icon: Compass, Content: later('StartPanel') },
      { id: 'archive', icon: Archive, Content: later('ArchivePanel') },
      { id: 'delete', icon: Trash2, Content: later('DeletePanel') },
      { id: 'snapshots', icon: History, Content: later('SnapshotsPanel') },
      { id: 'cache', icon: BrushCleaning, Content: later('CachePanel'), useCount: useFindingCount },
      { id: 'favorites', icon: Star, Content: later('FavoritesPanel') },
      { id: 'autoarchive', icon: CalendarClock, Content: later('AutoArchivePanel') },
    ],
  },
  {
    caption: 'frame.groups.recover',
    panels: [
      { id: 'bin', icon: PackageOpen, Content: later('BinPanel'), useCount: useBinCount },
      { id: 'backups', icon: DatabaseBackup, Content: later('BackupsPanel'), useCount: useBackupWarnings },
      { id: 'doctor', icon: Stethoscope, Content: later('DoctorPanel'), useCount: useDamageCount },
    ],
  },
  { panels: [{ id: 'settings', icon: Settings, Content: later('SettingsPanel') }] },
]

/** The queue opens from the status bar. */
export const panels: PanelDefinition[] = [
  ...panelGroups.flatMap((group) => group.panels),
  { id: 'queue', icon: Clock, Content: QueuePanel },
]
