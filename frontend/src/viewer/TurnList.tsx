import { useVirtualizer } from '@tanstack/react-virtual'
import { FilePen, TriangleAlert } from 'lucide-react'
import { use, useEffect, useId, useMemo, useRef, type KeyboardEvent } from 'react'
import { formatCount } from '../shared/wording/format'
import { useTranslation } from '../shared/wording/i18n'
import { Changed, isUndone, type Heading } from './queries'

const LINE_HEIGHT = 28

interface Props {
  turns: Heading[]
  /** The entry that is being read. */
  reading: number
  /** Gets the index of the entry that a line stands for. */
  onPick: (entry: number) => void
  onEnter: () => void
}

/** A prompt that came while its turn ran has no number. */
type Line = Pick<Heading, 'first' | 'prompt' | 'fate'> & Partial<Heading>

/** The outline of the prompts. It is one stop for Tab, and the arrows move through them. */
export function TurnList({ turns, reading, onPick, onEnter }: Props) {
  const { t } = useTranslation()
  const id = useId()
  const { byTurn } = use(Changed)
  const list = useRef<HTMLDivElement>(null)
  const lines = useMemo(() => turns.flatMap((heading): Line[] => [heading, ...(heading.later ?? [])]), [turns])
  const current = useMemo(() => lines.filter(({ first }) => first <= reading).length - 1, [lines, reading])
  const virtualizer = useVirtualizer({
    count: lines.length,
    getScrollElement: () => list.current,
    estimateSize: () => LINE_HEIGHT,
    overscan: 5,
  })
  const drawn = virtualizer.getVirtualItems()
  useEffect(() => virtualizer.scrollToIndex(Math.max(0, current)), [virtualizer, current])

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === 'Enter') return onEnter()
    const page = Math.floor(event.currentTarget.clientHeight / LINE_HEIGHT) - 1
    const by = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -Infinity, End: Infinity }[event.key]
    if (by === undefined) return
    event.preventDefault()
    const line = lines[Math.max(0, Math.min(current + by, lines.length - 1))]
    if (line) onPick(line.first)
  }

  return (
    <div
      ref={list}
      className="turn-list"
      role="listbox"
      aria-label={t('viewer.outline')}
      aria-activedescendant={drawn.some(({ index }) => index === current) ? `${id}-${current}` : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: virtualizer.getTotalSize() }}>
        {drawn.map(({ index, start }) => {
          const heading = lines[index]!
          const files = Math.max(byTurn?.get(heading.turn ?? -1) ?? 0, heading.files ?? 0)
          return (
            <div
              key={index}
              id={`${id}-${index}`}
              role="option"
              className={isUndone(heading) ? 'is-undone' : undefined}
              aria-selected={index === current}
              aria-posinset={index + 1}
              aria-setsize={lines.length}
              title={heading.prompt}
              style={{ top: start, height: LINE_HEIGHT }}
              onClick={() => onPick(heading.first)}
            >
              <span className="turn-number">{heading.turn}</span>
              <bdi className="said clipped">{heading.prompt || t('viewer.noPrompt')}</bdi>
              {heading.outcome === 'error' && <TriangleAlert role="img" aria-label={t('viewer.endings.error')} />}
              {files > 0 && (
                <span className="turn-files" role="img" aria-label={t('viewer.changedFiles', { count: files })}>
                  <FilePen />
                  {formatCount(files)}
                </span>
              )}
            </div>
          )
        })}
      </div>
    </div>
  )
}
