import { ImageOff, Paperclip } from 'lucide-react'
import { useState } from 'react'
import { explain, useTranslation } from '../shared/wording/i18n'
import { useImage, type Attachment } from './queries'

export function Attachments({ all }: { all: Attachment[] | null }) {
  const { t } = useTranslation()
  if (!all?.length) return null
  return (
    <div className="attachments">
      {all.map(({ id, name, isImage }, place) =>
        isImage ? (
          <AttachedImage key={place} id={id} name={name || t('viewer.image')} />
        ) : (
          <span key={place} className="attachment">
            <Paperclip />
            <bdi className="clipped">{name || t('viewer.file')}</bdi>
          </span>
        ),
      )}
    </div>
  )
}

function AttachedImage({ id, name }: { id: string; name: string }) {
  const { data, error } = useImage(id)
  const [isLarge, setLarge] = useState(false)
  if (error) {
    return (
      <span className="attachment">
        <ImageOff />
        {explain(error)}
      </span>
    )
  }
  return (
    <button type="button" className="thumbnail" title={name} aria-pressed={isLarge} onClick={() => setLarge(!isLarge)}>
      {data && <img src={data} alt={name} />}
    </button>
  )
}
