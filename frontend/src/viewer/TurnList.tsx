import { useVirtualizer } from '@tanstack/react-virtual'
import { FilePen, TriangleAlert } from 'lucide-react'
import { use, useEffect, useId, useRef, type KeyboardEvent } from 'react'
import { useTranslation } from 'react-i18next'
import { formatCount } from '../shared/wording/format'
import { Changed, isUndone, type Heading } from './queries'

const LINE_HEIGHT = 28

interface Props {
  turns: Heading[]
  current: number
  /** Gets the index of the turn's first entry. */
  onPick: (entry: number) => void
}

/** The outline. It is one stop for Tab, and the arrows move through the turns. */
export function TurnList({ turns, current, onPick }: Props) {
  const { t } = useTranslation()
  const id = useId()
  const { byTurn } = use(Changed)
  const list = useRef<HTMLDivElement>(null)
  const virtualizer = useVirtualizer({
    count: turns.length,
    getScrollElement: () => list.current,
    estimateSize: () => LINE_HEIGHT,
    overscan: 5,
  })
  const drawn = virtualizer.getVirtualItems()
  useEffect(() => virtualizer.scrollToIndex(Math.max(0, current)), [virtualizer, current])

  function onKeyDown(event: KeyboardEvent) {
    const to = { ArrowDown: current + 1, ArrowUp: current - 1, Home: 0, End: turns.length - 1 }[event.key]
    if (to === undefined) return
    event.preventDefault()
    if (turns[to]) onPick(turns[to].first)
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
          const heading = turns[index]!
          const files = Math.max(byTurn?.get(heading.turn) ?? 0, heading.files)
          return (
            <div
              key={index}
              id={`${id}-${index}`}
              role="option"
              className={isUndone(heading) ? 'is-undone' : undefined}
              aria-selected={index === current}
              aria-posinset={index + 1}
              aria-setsize={turns.length}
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
