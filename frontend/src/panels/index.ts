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
import {
  ArchivePanel,
  AutoArchivePanel,
  BackupsPanel,
  BinPanel,
  CachePanel,
  DeletePanel,
  DoctorPanel,
  FavoritesPanel,
  SearchPanel,
  SettingsPanel,
  SnapshotsPanel,
  StartPanel,
  UsageTabs,
} from './later'
import { QueuePanel } from './queue/QueuePanel'

interface Group {
  /** The key of its caption. */
  caption?: string
  panels: PanelDefinition[]
}

/** The sidebar, top to bottom. A new panel needs a line here, a folder, and a locale file in each language. */
export const panelGroups: Group[] = [
  {
    panels: [
      { id: 'search', icon: Search, Content: SearchPanel },
      { id: 'conversations', icon: MessagesSquare, Content: ConversationsPanel },
      { id: 'usage', icon: ChartColumn, Content: UsageTabs },
    ],
  },
  {
    caption: 'frame.groups.tidy',
    panels: [
      { id: 'start', icon: Compass, Content: StartPanel },
      { id: 'archive', icon: Archive, Content: ArchivePanel },
      { id: 'delete', icon: Trash2, Content: DeletePanel },
      { id: 'snapshots', icon: History, Content: SnapshotsPanel },
      { id: 'cache', icon: BrushCleaning, Content: CachePanel, useCount: useFindingCount },
      { id: 'favorites', icon: Star, Content: FavoritesPanel },
      { id: 'autoarchive', icon: CalendarClock, Content: AutoArchivePanel },
    ],
  },
  {
    caption: 'frame.groups.recover',
    panels: [
      { id: 'bin', icon: PackageOpen, Content: BinPanel, useCount: useBinCount },
      { id: 'backups', icon: DatabaseBackup, Content: BackupsPanel, useCount: useBackupWarnings },
      { id: 'doctor', icon: Stethoscope, Content: DoctorPanel, useCount: useDamageCount },
    ],
  },
  { panels: [{ id: 'settings', icon: Settings, Content: SettingsPanel }] },
]

/** The queue opens from the status bar. */
export const panels: PanelDefinition[] = [
  ...panelGroups.flatMap((group) => group.panels),
  { id: 'queue', icon: Clock, Content: QueuePanel },
]
