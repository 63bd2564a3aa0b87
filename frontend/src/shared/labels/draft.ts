import { inHome } from '../backend/kept'

/** A note that is typed and not saved. */
export interface NoteDraft {
  id: string
  text: string
  /** The saved note that the typing started from. */
  was: string
}

export const noteDraftKey = () => inHome('note draft')
