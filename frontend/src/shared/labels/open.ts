import { createStore } from '../store'

export interface Labelling {
  kind: 'rename' | 'tags' | 'note'
  /** Only tags are edited for several conversations at once. */
  ids: string[]
}

/** What the dialog for a title, tags or a note is open on. */
export const labelling = createStore<Labelling | null>(null)

export const openLabels = (kind: Labelling['kind'], ids: string[]) => labelling.set({ kind, ids })

export const closeLabels = () => labelling.set(null)
