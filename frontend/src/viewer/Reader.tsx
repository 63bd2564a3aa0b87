import { useVirtualizer } from '@tanstack/react-virtual'
import { ArrowDown } from 'lucide-react'
import { memo, useEffect, useRef, useState, type ComponentType, type KeyboardEvent } from 'react'
import { resends } from '../rewind/rewind'
import { IconButton } from '../shared/controls/Button'
import { explain, useTranslation } from '../shared/wording/i18n'
import { FindBar, type FindRequest } from './FindBar'
import { Unfolded } from './Fold'
import { Folded } from './Folded'
import { Prompt, Reply } from './Messages'
import { readingPlace, type Visit } from './open'
import { isUndone, useEntries, type Entry, type Outline } from './queries'
import { tabIntoView } from './tabIntoView'
import { TurnEnd, TurnStart } from './Turn'
import { TurnList } from './TurnList'
import { useFind, useHit } from './useFind'
import { Current, useFound } from './useFound'
import { usePlace } from './usePlace'

const ESTIMATED_HEIGHT = 56
/** How much of the list's height Page Up and Page Down move. */
const PAGE = 0.875

const views: Record<string, ComponentType<{ entry: Entry }>> = {
  turn: TurnStart,
  prompt: Prompt,
  reply: Reply,
  end: TurnEnd,
}

/** Scrolling draws only the entries that came into view. */
const EntryView = memo(function EntryView({ entry }: { entry: Entry }) {
  const View = views[entry.kind] ?? Folded
  return (
    <div className={isUndone(entry) ? 'entry is-undone' : 'entry'} data-kind={entry.kind}>
      <View entry={entry} />
    </div>
  )
})

interface Props {
  outline: Outline
  visit: Visit
  /** Set while the find bar is open. */
  finding?: FindRequest
  onCloseFind: () => void
}

/** The outline beside the conversation. Only the entries near the screen are loaded and drawn. */
export function Reader({ outline, visit, finding, onCloseFind }: Props) {
  const { entries: count, turns } = outline
  const { t } = useTranslation()
  const [unfolded] = useState(new Set<string>())
  const list = useRef<HTMLDivElement>(null)
  const left = visit.place && visit.place.entry < count ? visit.place : undefined
  const landing = left?.entry ?? (turns.find(({ turn }) => turn === visit.turn) ?? turns.at(-1))?.first ?? 0
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => list.current,
    estimateSize: () => ESTIMATED_HEIGHT,
    initialOffset: landing * ESTIMATED_HEIGHT,
    overscan: 8,
    paddingEnd: 16,
  })
  const drawn = virtualizer.getVirtualItems()
  const entryAt = useEntries(drawn[0]?.index ?? landing, drawn.at(-1)?.index ?? landing, count)
  const { startIndex = landing, endIndex = landing } = virtualizer.range ?? {}

  // A search's hit is marked until the user finds something else, which starts from the hit's first word.
  const [phrase, setPhrase] = useState(visit.found?.words[0] ?? '')
  const [showsHit, setShowsHit] = useState(true)
  if (finding && showsHit) setShowsHit(false)
  const hit = useHit(visit, outline)
  const find = useFind(visit.id, outline, finding ? phrase : '', startIndex)
  const { sought, current } = showsHit ? hit : find
  const depthOfFound = useFound(list, sought, current)
  const place = usePlace(virtualizer, count, { entry: landing, depth: left?.depth ?? 0 }, current, depthOfFound)
  // A turn that the user picked stays marked, though the list may be too short to bring it to the top.
  const [picked, setPicked] = useState<number | null>(landing)
  const [pickedFor, setPickedFor] = useState(current)
  if (current && current !== pickedFor) {
    setPickedFor(current)
    setPicked(current.entry)
  }
  const focusList = () => list.current?.focus({ preventScroll: true })
  const isFinding = !!finding
  useEffect(() => {
    if (!isFinding) focusList()
  }, [isFinding])
  useEffect(() => resends.subscribe(() => goTo('end')))

  const notePlace = () => {
    const top = list.current?.scrollTop ?? 0
    const entry = virtualizer.getVirtualItemForOffset(top)
    if (entry) readingPlace.set({ serial: visit.serial, place: { entry: entry.index, depth: top - entry.start } })
  }
  const showsEnd = endIndex >= count - 1
  const reading = picked ?? (showsEnd && startIndex > 0 ? endIndex : startIndex)

  function goTo(to: number | 'end') {
    place.goTo(to)
    setPicked(to === 'end' ? null : to)
  }
  function letGo() {
    place.letGo()
    setPicked(null)
  }
  function onKeyDown(event: KeyboardEvent) {
    const { key, target, currentTarget } = event
    letGo()
    // The browser's own paging is animated, and WebKit ends that as soon as an entry above takes its real height.
    const pages = { PageUp: -PAGE, PageDown: PAGE }[key]
    if (pages && (target === currentTarget || target instanceof HTMLButtonElement))
      currentTarget.scrollBy(0, pages * currentTarget.clientHeight)
    else if (target === currentTarget && (key === 'Home' || key === 'End')) goTo(key === 'Home' ? 0 : 'end')
    else return
    event.preventDefault()
  }
  function onTab({ key, target }: KeyboardEvent) {
    if (key === 'Tab' && list.current && !(target as Element).closest('.entry')) tabIntoView(list.current)
  }

  return (
    <div className="panel-body reader" onKeyDown={onTab}>
      {finding && (
        <FindBar request={finding} phrase={phrase} onPhrase={setPhrase} finding={find} onClose={onCloseFind} />
      )}
      {/* It comes before the messages, since Tab would otherwise reach it only through all of them. */}
      <TurnList turns={turns} reading={reading} onPick={goTo} onEnter={focusList} />
      <div
        ref={list}
        className="entries"
        role="region"
        aria-label={t('viewer.conversation')}
        tabIndex={0}
        // It must come before the virtualizer's own listener, which draws and measures more entries.
        onScrollCapture={place.letGoIfScrolled}
        onScroll={notePlace}
        onWheel={letGo}
        onPointerDown={letGo}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: virtualizer.getTotalSize() }}>
          <div style={{ transform: `translateY(${drawn[0]?.start ?? 0}px)` }}>
            <Unfolded value={unfolded}>
              <Current value={current}>
                {drawn.map(({ index, size }) => {
                  const entry = entryAt(index)
                  return (
                    <div key={index} data-index={index} ref={virtualizer.measureElement}>
                      {entry && !(entry instanceof Error) ? (
                        <EntryView entry={entry} />
                      ) : (
                        <p className="entry clipped warning" style={{ height: size }}>
                          {entry && explain(entry)}
                        </p>
                      )}
                    </div>
                  )
                })}
              </Current>
            </Unfolded>
          </div>
        </div>
      </div>
      {!showsEnd && (
        <IconButton
          icon={ArrowDown}
          className="icon-button to-end"
          label={t('viewer.toEnd')}
          onClick={() => goTo('end')}
        />
      )}
    </div>
  )
}
