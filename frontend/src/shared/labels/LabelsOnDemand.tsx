import { useEffect } from 'react'
import { recall } from '../backend/kept'
import { loadedOnDemand } from '../later'
import { useStore } from '../store'
import { noteDraftKey, type NoteDraft } from './draft'
import { closeLabels, labelling, openLabels } from './open'

const LabelDialog = loadedOnDemand(async () => (await import('./LabelDialog')).LabelDialog)

/** Loads the dialogs when one is first opened, and opens again a note that the last window left unsaved. */
export function LabelsOnDemand() {
  const open = useStore(labelling)
  useEffect(() => {
    const draft = recall<NoteDraft>(noteDraftKey())
    if (draft) openLabels('note', [draft.id])
    return closeLabels
  }, [])
  return open && <LabelDialog key={`${open.kind} ${open.ids[0]}`} {...open} />
}
