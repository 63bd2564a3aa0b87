import { useMutation } from '@tanstack/react-query'
import * as api from '../backend/api'
import { reload } from '../backend/queries'
import type { LabelEdit } from '../backend/types'

/** Saves an edit of tags or of a note. If a conversation does not take it, the dialog stays with the reason. */
export function useSaveLabels(ids: string[], onSaved: () => void, onError?: (cause: unknown) => void) {
  async function save(edit: LabelEdit) {
    const { items } = await api.Conversations.Label(ids, edit).finally(reload)
    const refused = items.find(({ status }) => status !== 'done')
    if (refused) throw refused.why
  }
  const { mutate, error } = useMutation({ mutationFn: save, onSuccess: onSaved, onError })
  return { save: mutate, failure: error }
}
