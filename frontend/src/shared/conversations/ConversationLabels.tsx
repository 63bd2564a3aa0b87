import { StickyNote } from 'lucide-react'
import { useTranslation } from '../wording/i18n'
import './conversations.css'

interface Labels {
  tags: string[]
  note?: string
}

/** A row has room for about this many characters of tags. It always shows the first. */
const TAG_TEXT_IN_ROW = 10
const NOTE_IN_HINT = 600

function Tags({ tags }: { tags: string[] }) {
  return tags.map((tag) => (
    <bdi key={tag} className="tag clipped">
      {tag}
    </bdi>
  ))
}

/** A conversation's tags and note in full, for a header. It draws nothing for one that has neither. */
export function ConversationLabels({ conversation: { tags, note } }: { conversation: Labels }) {
  const { t } = useTranslation()
  if (tags.length === 0 && !note) return null
  return (
    <div className="labels" role="group" aria-label={t('labels.both')} tabIndex={0}>
      <Tags tags={tags} />
      {note && (
        <p className="selectable">
          <StickyNote role="img" aria-label={t('labels.note.title')} />
          <span dir="auto">{note}</span>
        </p>
      )}
    </div>
  )
}

/** The first tags and a sign of the note, for a row. The rest is in their hints. */
export function RowLabels({ tags, note }: Labels) {
  const { t } = useTranslation()
  const shown = tags.slice(0, tags.slice(0, 2).join('').length <= TAG_TEXT_IN_ROW ? 2 : 1)
  return (
    <>
      {tags.length > 0 && (
        <span className="row-tags" title={tags.join('\n')}>
          <Tags tags={shown} />
          {tags.length > shown.length && <span className="tag">+{tags.length - shown.length}</span>}
        </span>
      )}
      {note && (
        <span
          className="row-has-note"
          role="img"
          aria-label={t('labels.note.title')}
          title={note.length > NOTE_IN_HINT ? `${note.slice(0, NOTE_IN_HINT)}…` : note}
        >
          <StickyNote />
        </span>
      )}
    </>
  )
}
