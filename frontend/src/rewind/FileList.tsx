import { ChevronDown, ChevronRight } from 'lucide-react'
import { useState } from 'react'
import { useTranslation } from 'react-i18next'
import { Badge } from '../shared/controls/Badge'
import { IconButton } from '../shared/controls/Button'
import { explain } from '../shared/wording/i18n'
import { Diff } from '../viewer/Diff'
import type { RewindFile } from './rewind'

interface Props {
  files: RewindFile[]
  ticked: RewindFile[]
  onTick: (file: RewindFile, isTicked: boolean) => void
}

// More diffs than this would push the later files out of sight.
const MOST_OPEN_AT_FIRST = 3

export function FileList({ files, ticked, onTick }: Props) {
  const { t } = useTranslation()
  if (files.length === 0) return <p className="muted">{t('rewind.files.none')}</p>
  return (
    <>
      <p className="muted">{t('rewind.files.ticked', { ticked: ticked.length, count: files.length })}</p>
      <ul className="rewind-files" aria-label={t('rewind.files.label')}>
        {files.map((file) => (
          <FileLine
            key={file.path}
            file={file}
            isTicked={ticked.includes(file)}
            startsOpen={files.length <= MOST_OPEN_AT_FIRST}
            onTick={(isTicked) => onTick(file, isTicked)}
          />
        ))}
      </ul>
    </>
  )
}

interface LineProps {
  file: RewindFile
  isTicked: boolean
  startsOpen: boolean
  onTick: (isTicked: boolean) => void
}

function FileLine({ file, isTicked, startsOpen, onTick }: LineProps) {
  const { t } = useTranslation()
  const [isOpen, setOpen] = useState(startsOpen)
  const name = file.kind === 'folder' ? `${file.name}/` : file.name
  return (
    <li>
      <div className="inline">
        <label className="choice" title={file.path}>
          <input
            type="checkbox"
            checked={isTicked}
            disabled={!file.offered}
            onChange={(event) => onTick(event.target.checked)}
          />
          <bdi>{name}</bdi>
        </label>
        {file.flags.map((flag) => (
          <Badge key={flag} tone={flag === 'removes' || flag === 'merged' ? 'quiet' : 'warning'}>
            {t(`rewind.flag.${flag}`)}
          </Badge>
        ))}
        <Badge tone={file.certainty === 'exact' ? 'accent' : 'warning'}>
          {t(`rewind.certainty.${file.certainty}`)}
        </Badge>
        <Badge tone="quiet">{t(`rewind.source.${file.source}`)}</Badge>
        {file.diff && (
          <IconButton
            icon={isOpen ? ChevronDown : ChevronRight}
            label={t('rewind.files.diff', { name })}
            aria-expanded={isOpen}
            onClick={() => setOpen(!isOpen)}
          />
        )}
      </div>
      {file.why && <p className="muted selectable">{explain(file.why)}</p>}
      {file.diff && isOpen && <Diff text={file.diff} label={name} />}
    </li>
  )
}
