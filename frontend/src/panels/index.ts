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
import { ArchivePanel } from './archive/ArchivePanel'
import { AutoArchivePanel } from './autoarchive/AutoArchivePanel'
import { BackupsPanel, useBackupWarnings } from './backups/BackupsPanel'
import { BinPanel, useBinCount } from './bin/BinPanel'
import { CachePanel, useFindingCount } from './cache/CachePanel'
import { ConversationsPanel } from './conversations/ConversationsPanel'
import { DeletePanel } from './delete/DeletePanel'
import { UsageTabs } from './disk/UsageTabs'
import { DoctorPanel, useDamageCount } from './doctor/DoctorPanel'
import { FavoritesPanel } from './favorites/FavoritesPanel'
import { QueuePanel } from './queue/QueuePanel'
import { SearchPanel } from './search/SearchPanel'
import { SettingsPanel } from './settings/SettingsPanel'
import { SnapshotsPanel } from './snapshots/SnapshotsPanel'
import { StartPanel } from './start/StartPanel'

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
