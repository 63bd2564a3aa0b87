import {
  Bell,
  BellOff,
  Coins,
  DatabaseBackup,
  FlaskConical,
  FolderOpen,
  HardDrive,
  Import,
  Languages,
  LogOut,
  Moon,
  Play,
  Plug,
  ScanSearch,
  Sun,
  SunMoon,
  Unplug,
  type LucideIcon,
} from 'lucide-react'
import { panels } from '.'
import * as api from '../shared/backend/api'
import { leaveSample, switchHome } from '../shared/backend/startup'
import { reveal } from '../shared/backend/system'
import type { Overview, Settings, Startup } from '../shared/backend/types'
import { reviewAll, reviewConnect, reviewDisconnect } from '../shared/changes/changes'
import { askPanel, visitPanel } from '../shared/panel/visit'
import { setPreferences } from '../shared/settings/preferences'

export interface Command {
  /** The keys of its name, which finds it, and of the sentence beside that. */
  name: string
  means: string
  icon: LucideIcon
  /** False leaves it out. */
  when?: boolean
  run: () => unknown
}

/** Its sentences are commands.<id>.name and commands.<id>.means. */
const action = (id: string, icon: LucideIcon, run: Command['run'], when = true): Command => ({
  name: `commands.${id}.name`,
  means: `commands.${id}.means`,
  icon,
  run,
  when,
})

/** What Search offers besides conversations. A new command needs a line here, and its two sentences. */
export function listCommands(overview: Overview, startup: Startup, save: (change: Partial<Settings>) => void) {
  const { bridge, host, home, settings } = overview
  const all: Command[] = [
    ...panels
      .filter(({ id }) => id !== 'search')
      .map(({ id, icon }) => ({ name: `${id}.title`, means: `${id}.purpose`, icon, run: () => visitPanel(id) })),
    action('backUp', DatabaseBackup, () => askPanel('backups', 'back up')),
    action('connect', Plug, reviewConnect, bridge !== 'current' && !host.readOnly),
    action('disconnect', Unplug, reviewDisconnect, bridge !== 'absent' && !host.readOnly),
    action('import', Import, () => reviewAll({ action: 'import' })),
    action('restoreFolder', FolderOpen, () => reviewAll({ action: 'restore' })),
    action('check', ScanSearch, () => askPanel('doctor', 'check')),
    action('tryStart', Play, () => askPanel('doctor', 'try')),
    action('prices', Coins, () => askPanel('usage', 'prices')),
    action('disk', HardDrive, () => askPanel('usage', 'disk')),
    action('mute', BellOff, () => save({ alertSound: false }), settings.alertSound),
    action('unmute', Bell, () => save({ alertSound: true }), !settings.alertSound),
    action('light', Sun, () => setPreferences({ theme: 'light' })),
    action('dark', Moon, () => setPreferences({ theme: 'dark' })),
    action('systemTheme', SunMoon, () => setPreferences({ theme: 'system' })),
    action('english', Languages, () => setPreferences({ language: 'en' })),
    action('chinese', Languages, () => setPreferences({ language: 'zh-CN' })),
    action('systemLanguage', Languages, () => setPreferences({ language: 'system' })),
    action('revealHome', FolderOpen, () => reveal(home)),
    action('pickHome', FolderOpen, () => switchHome(api.Homes.Pick)),
    action('sample', FlaskConical, () => switchHome(api.Homes.OpenSample), !startup.sample),
    action('leaveSample', LogOut, leaveSample, startup.sample),
  ]
  return all.filter(({ when }) => when !== false)
}
