import { useState } from 'react'
import { useConversations } from '../backend/queries'
import type { Conversation } from '../backend/types'
import { NoteDialog } from './NoteDialog'
import type { Labelling } from './open'
import { RenameDialog } from './RenameDialog'
import { TagsDialog } from './TagsDialog'
import './labels.css'

export function LabelDialog(open: Labelling) {
  const { data } = useConversations()
  return data && <Opened {...open} listed={data} />
}

/** It keeps the list that it opened with, so that nothing changes under the user's typing. */
function Opened({ kind, ids, listed }: Labelling & { listed: Conversation[] }) {
  const [all] = useState(listed)
  if (kind === 'tags') return <TagsDialog ids={ids} all={all} />
  const subject = all.find(({ id }) => id === ids[0]) ?? { id: ids[0]! }
  return kind === 'note' ? <NoteDialog {...subject} /> : <RenameDialog {...subject} />
}
