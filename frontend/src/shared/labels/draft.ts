import { inHome } from '../backend/kept'

/** A note that is typed and not saved. */
export interface NoteDraft {
  id: string
  text: string
}

export const noteDraftKey = () => inHome('note draft')
