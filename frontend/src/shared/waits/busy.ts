import { useEffect, useEffectEvent, useRef } from 'react'
import { useConversations } from '../backend/queries'
import { hasKind } from '../backend/reasonKinds'

/** Says that something was refused because DSH is at work in a conversation. */
export const isBusy = (cause: unknown) => hasKind(cause, 'busy')

/**
 * Plans again when DSH's work changes, for as long as a plan is refused because of it. Any other plan stays as the user
 * has read it.
 */
export function useFollowBusy(isRefused: boolean, planAgain: () => unknown) {
  const { data, dataUpdatedAt: readAt } = useConversations()
  const work = data
    ?.flatMap(({ id, running, stoppable }) => (running ? `${id} ${stoppable}` : []))
    .sort()
    .join()
  const followed = useRef({ work, readAt })
  const follow = useEffectEvent(planAgain)
  useEffect(() => {
    const last = followed.current
    // A short turn may never show in the list.
    if (!isRefused || readAt === last.readAt || (work && work === last.work)) return
    followed.current = { work, readAt }
    follow()
  }, [isRefused, work, readAt])
}
