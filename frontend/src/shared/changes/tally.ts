import type { Item } from '../backend/types'
import { explain } from '../wording/i18n'
import { LEFT_QUEUE } from './queue'

/** In the order in which they need the user's attention. */
export const statuses = ['failed', 'planned', 'skipped', 'queued', LEFT_QUEUE, 'done'] as const
type Status = (typeof statuses)[number]

export function byStatus(items: Item[]): Record<Status, Item[]> {
  const groups = statuses.map((status) => [status, items.filter((item) => item.status === status)])
  return Object.fromEntries(groups) as Record<Status, Item[]>
}

export const toneOf = (status: string) =>
  status === 'failed' || status === 'skipped'
    ? 'warning'
    : status === 'planned' || status === LEFT_QUEUE
      ? 'quiet'
      : 'accent'

/** The reason that all these items give, if they give only one. */
export function commonReason(items: Item[]): string | undefined {
  const reasons = new Set(items.flatMap(({ why }) => (why ? [explain(why)] : [])))
  return reasons.size === 1 ? [...reasons][0] : undefined
}

/** These keep what they replace as a repair does, and are undone like one. */
export const isLikeRepair = (action: string) => ['repair', 'go-back', 'switch-plugin'].includes(action)

/** Such an item's files are DSH's own, not a project's. */
export const isRepairOrItsUndo = ({ action, undoesRepair }: Item) =>
  isLikeRepair(action) || action === 'restore-backup' || !!undoesRepair

/** How many different project files have this status. Two conversations may have written the same one. */
export const countFiles = (items: Item[], status: Status) =>
  new Set(items.flatMap(({ files }) => files.flatMap((file) => (file.status === status ? [file.path] : [])))).size
