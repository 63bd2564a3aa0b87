import { ChevronDown, ChevronRight } from 'lucide-react'
import { Badge } from '../controls/Badge'
import { useTranslation } from '../wording/i18n'
import './folders.css'

interface Props {
  name: string
  count: number
  isOpen: boolean
  onToggle: () => void
  /** How many of its files are ticked, and how many can be. */
  ticks?: { ticked: number; offered: number; set: (isTicked: boolean) => void }
}

/** Stands for all the files below a folder. */
export function FolderLine({ name, count, isOpen, onToggle, ticks }: Props) {
  const { t } = useTranslation()
  return (
    <div className="folder-line">
      {ticks && (
        <input
          ref={(box) => void (box && (box.indeterminate = ticks.ticked > 0 && ticks.ticked < ticks.offered))}
          type="checkbox"
          aria-label={t('history.folder.tick', { name })}
          checked={ticks.ticked > 0}
          disabled={ticks.offered === 0}
          onChange={(event) => ticks.set(event.target.checked)}
        />
      )}
      <button type="button" aria-expanded={isOpen} title={name} onClick={onToggle}>
        {isOpen ? <ChevronDown /> : <ChevronRight />}
        <bdi className="clipped">{name}</bdi>
        <span className="muted">{t('history.folder.files', { count })}</span>
      </button>
      {ticks && ticks.ticked < count && (
        <Badge tone="warning">{t('history.folder.unticked', { count: count - ticks.ticked })}</Badge>
      )}
    </div>
  )
}
