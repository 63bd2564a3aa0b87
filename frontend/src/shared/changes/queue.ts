import type { Item, Overview, QueueItem } from '../backend/types'
import { t } from '../wording/i18n'

type Queue = Overview['queue']

/** The status of a result's item that was queued, and has since run, been dropped or been cancelled. */
export const LEFT_QUEUE = 'dequeued'

/** Brings a result up to date with the queue. An item that waits in the journal has no place there. */
export function followQueue(items: Item[], queue: Queue): Item[] {
  const waiting = new Set(queue.items.map(({ item }) => item))
  const waits = ({ queueItem }: Item) => (queueItem ? waiting.has(queueItem) : queue.interrupted > 0)
  const leave = <T>(line: T) => ({ ...line, status: LEFT_QUEUE, why: undefined })
  return items.map((item) =>
    item.status !== 'queued' || waits(item)
      ? item
      : ({ ...leave(item), files: item.files.map((file) => (file.status === 'queued' ? leave(file) : file)) } as Item),
  )
}

/** Says how many changes wait, and for what. */
export const describeQueued = (count: number, overview?: Overview) =>
  t('changes.queued', { count, context: overview?.host.state })

/** Names a queued change, and a delete with where it goes. */
export const queuedAction = ({ action, to }: QueueItem) => t(to ? `queue.deleteTo.${to}` : `changes.action.${action}`)

// Every row of a list asks.
const indexes = new WeakMap<QueueItem[], Map<string, QueueItem>>()

/** The last queued change to a conversation, a finding or a bin entry. */
export function queuedFor({ items }: Queue, id: string | undefined): QueueItem | undefined {
  const index = indexes.get(items) ?? new Map(items.map((item) => [item.id, item]))
  indexes.set(items, index)
  return id ? index.get(id) : undefined
}
