import { useEffect } from 'react'
import { recall } from '../backend/kept'
import { loadedLater } from '../later'
import { useStore } from '../store'
import { noteDraftKey, type NoteDraft } from './draft'
import { closeLabels, labelling, openLabels } from './open'

// Loaded only at F2, it would miss the first letters of the title.
const LabelDialog = loadedLater(async () => (await import('./LabelDialog')).LabelDialog)

/** Shows the open dialog, and opens again a note that the last window left unsaved. */
export function Labelling() {
  const open = useStore(labelling)
  useEffect(() => {
    const draft = recall<NoteDraft>(noteDraftKey())
    if (draft) openLabels('note', [draft.id])
    return closeLabels
  }, [])
  return open && <LabelDialog key={`${open.kind} ${open.ids[0]}`} {...open} />
}
