import { useQuery } from '@tanstack/react-query'
import * as api from '../../shared/backend/api'
import type { BinEntry, Reason } from '../../shared/backend/types'
import { useConversationsById } from '../../shared/conversations/useConversationsById'
import { reachOf } from '../../shared/panel/reach'
import type { Row } from '../../shared/table/row'

const unreadable = ({ kind, why }: BinEntry) => (kind ? undefined : why)

/** Which of the ticked entries each button would take. Checksums are verified only by the restore itself. */
export function useBinReach(ticked: (Row & { entry: BinEntry })[]) {
  const inDsh = useConversationsById()
  const { data: guarded } = useQuery({
    queryKey: ['home', 'protected in bin'],
    queryFn: () => api.Changes.ProtectedInBin(),
  })
  // A conversation comes back once, however many of its copies are ticked.
  const bringing = new Map(ticked.flatMap(({ entry }) => (entry.kind === 'conversation' ? [[entry.id, entry]] : [])))

  function whyNotRestored(entry: BinEntry) {
    const { kind, id = '' } = entry
    if (kind === 'conversation' && (inDsh.has(id) || bringing.get(id) !== entry))
      return { code: 'restore-present', values: { id } } as Partial<Reason> as Reason
    if (kind === 'snapshots' && !inDsh.has(id) && !bringing.has(id))
      return { code: 'restore-no-conversation' } as Reason
    return unreadable(entry)
  }

  return {
    restoring: reachOf(ticked, ({ entry }) => whyNotRestored(entry)),
    purging: reachOf(ticked, ({ key }) => guarded?.[key]),
    sending: reachOf(ticked, ({ key, entry }) => guarded?.[key] ?? unreadable(entry)),
  }
}
