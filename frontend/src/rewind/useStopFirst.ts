import { useMutation } from '@tanstack/react-query'
import * as api from '../shared/backend/api'
import { isKind, reasonKinds } from '../shared/backend/reasonKinds'
import { useConversationsById } from '../shared/conversations/useConversationsById'
import type { Question, RewindPreview, Scope } from './rewind'

/** Every withdrawal has this remark, so the dialog shows it before the stop. */
export const WITHDRAWAL_REMARK = { code: reasonKinds.withdrawal[0], values: {} }

/** Says that a preview has nothing in it that the user has not agreed to by asking. */
const holdsNoSurprise = ({ refusal, hides, laterTurns, files, queued, remarks }: RewindPreview) =>
  !refusal &&
  hides &&
  laterTurns + files.length + queued.length === 0 &&
  remarks.every((remark) => isKind(remark, 'withdrawal'))

/** Stops the turn for which a rewind was refused. What goes back is known only then, so it may still need confirming. */
export function useStopFirst(
  asked: Question,
  scope: Scope,
  planAgain: () => Promise<{ data?: RewindPreview }>,
  apply: (preview: RewindPreview) => void,
) {
  const id = 'message' in asked ? asked.message.conversationId : asked.kind === 'file' ? asked.conversationId : ''
  const goesOn = scope !== 'files' && asked.kind !== 'redo'
  const { mutate, isPending, error, data } = useMutation({
    async mutationFn() {
      await api.Alerts.Stop(id, '').catch((cause: unknown) => {
        // It may have ended by itself just now.
        if (!isKind(cause, 'alreadyStopped')) throw cause
      })
      const { data: preview } = await planAgain()
      if (!preview || !goesOn || !holdsNoSurprise(preview)) return 'asks'
      apply(preview)
      return 'applies'
    },
  })
  const isPossible = !!useConversationsById().get(id)?.stoppable
  return { isPossible, goesOn, isPending, error, isDone: data === 'asks', run: () => mutate() }
}
