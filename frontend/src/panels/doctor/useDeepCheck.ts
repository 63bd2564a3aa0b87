import { useEffect, useEffectEvent, useRef, useState } from 'react'
import * as api from '../../shared/backend/api'
import { checkingProgress } from '../../shared/backend/events'
import { reload, useBinEntries, useChecked } from '../../shared/backend/queries'
import { newTry } from '../../shared/controls/toasts'

export interface DeepCheck {
  state: 'notRun' | 'running' | 'cancelled' | 'finished'
  endedAt: number
  /** The logs that it has read to their ends and that have not changed since, and the others. */
  read: number
  unread: number
  /** Says whether it read every log. */
  run: () => Promise<boolean>
}

/** It goes on while another panel is shown. What it finds joins the quick check's findings. */
export function useDeepCheck(): DeepCheck {
  const [last, setLast] = useState<Pick<DeepCheck, 'state' | 'endedAt'>>({ state: 'notRun', endedAt: 0 })
  const { conversations = 0, readWhole = 0 } = useChecked().data ?? {}
  async function run() {
    checkingProgress.set(null)
    setLast({ ...last, state: 'running' })
    const finished = await api.Doctor.CheckDeep().catch(newTry('check'))
    await reload()
    setLast({ state: finished ? 'finished' : 'cancelled', endedAt: Date.now() })
    return !!finished
  }

  // A repair or its undoing leaves logs that the last check never saw. Only those are read again.
  const repairs = useBinEntries()
    .data?.filter(({ kind }) => kind === 'repair')
    .map(({ entry }) => entry)
    .join()
  const seenRepairs = useRef(repairs)
  const catchUp = useEffectEvent(() => {
    if (last.state === 'running' || seenRepairs.current === repairs) return
    seenRepairs.current = repairs
    if (last.state === 'finished') queueMicrotask(() => void run())
  })
  useEffect(() => catchUp(), [repairs, last.state])
  return { ...last, read: readWhole, unread: conversations - readWhole, run }
}
