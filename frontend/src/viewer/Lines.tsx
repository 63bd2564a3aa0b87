import { useQuery } from '@tanstack/react-query'
import { useVirtualizer } from '@tanstack/react-virtual'
import { memo, useLayoutEffect, useMemo, useRef, type ComponentProps } from 'react'
import { useTranslation } from '../shared/wording/i18n'
import { chunksOf, isShort, textOf, type Chunk, type Row } from './chunks'
import type { DiffLine } from './diffLines'
import { spansOf } from './spans'
import type { Occurrence } from './useFound'
import './diff.css'

const ROW = { height: 18, characters: 100 }
const signs = { added: '+', removed: '−', same: '', hunk: '', remark: '' }
const loadHighlight = async () => ({ lines: (await import('./highlight')).highlight })

interface Look {
  /** A language, or a path that tells it. */
  syntax?: string
  isDiff?: boolean
}

interface Props extends Look {
  lines: DiffLine[]
  label: string
  className: string
  /** Which text of an entry it is, and the occurrence in it that is to be shown. */
  part?: string
  current?: Occurrence
}

/** Draws a text of any length in a box that scrolls. Of a long one, only the chunks near the screen are drawn. */
export function Lines({ lines, label, className, part, current, ...look }: Props) {
  const box = { className: `lines ${className}`, role: 'group', 'aria-label': label, tabIndex: 0, 'data-part': part }
  const isNumbered = useMemo(() => lines.some((line) => (line.before ?? line.after) !== undefined), [lines])
  const isWhole = useMemo(() => isShort(lines), [lines])
  if (!isWhole) return <LongLines box={box} lines={lines} current={current} isNumbered={isNumbered} {...look} />
  return (
    <div {...box}>
      <Rows rows={lines} isNumbered={isNumbered} {...look} />
    </div>
  )
}

type RowsLook = Look & { isNumbered?: boolean }

const heightOf = ({ rows }: Chunk) =>
  rows.reduce((sum, { text }) => sum + ROW.height * (Math.ceil(text.length / ROW.characters) || 1), 0)

function LongLines({
  box,
  lines,
  current,
  ...look
}: RowsLook & Pick<Props, 'lines' | 'current'> & { box: ComponentProps<'div'> }) {
  const element = useRef<HTMLDivElement>(null)
  const chunks = useMemo(() => chunksOf(lines), [lines])
  const virtualizer = useVirtualizer({
    count: chunks.length,
    getScrollElement: () => element.current,
    estimateSize: (index) => heightOf(chunks[index]!),
    indexAttribute: 'data-chunk',
  })
  const drawn = virtualizer.getVirtualItems()

  const sought = current?.sought
  const spans = useMemo(() => sought && spansOf(sought, textOf(lines)), [sought, lines])
  const offset = current && spans?.[Math.min(current.nth, spans.length - 1)]?.[0]
  useLayoutEffect(() => {
    if (offset === undefined) return
    const index = chunks.filter(({ from }) => from <= offset).length - 1
    if (!element.current?.querySelector(`[data-chunk="${index}"]`))
      element.current?.scrollTo({ top: virtualizer.measurementsCache[index]?.start })
  }, [current, offset, chunks, virtualizer])
  const top = chunks[drawn[0]?.index ?? 0]!.from
  const before = useMemo(() => spans?.filter(([from]) => from < top).length, [spans, top])

  return (
    <div {...box} ref={element} className={`${box.className} is-long`} data-before={before}>
      <div style={{ height: virtualizer.getTotalSize() }}>
        <div style={{ transform: `translateY(${drawn[0]?.start ?? 0}px)` }}>
          {drawn.map(({ index }) => (
            <div key={index} data-chunk={index} ref={virtualizer.measureElement}>
              <Rows rows={chunks[index]!.rows} {...look} />
            </div>
          ))}
        </div>
      </div>
    </div>
  )
}

/** Draws lines, and colours them once the grammars are loaded. */
export const Rows = memo(function Rows({ rows, syntax, isDiff, isNumbered }: RowsLook & { rows: Row[] }) {
  const { t } = useTranslation()
  const highlight = useQuery({
    queryKey: ['highlight'],
    queryFn: loadHighlight,
    gcTime: Infinity,
    enabled: !!syntax,
  }).data
  const coloured = useMemo(() => (syntax ? highlight?.lines(rows, syntax) : undefined), [highlight, rows, syntax])
  return rows.map((row, place) => {
    const { kind, text, before, after, isContinued } = row
    const tokens = coloured?.get(row)?.map((token, at) => (
      <span key={at} className={token.className}>
        {token.text}
      </span>
    ))
    const said = kind === 'hunk' ? '⋯' : kind === 'remark' ? t('viewer.noFinalNewline') : (tokens ?? text)
    return (
      <div key={place} className={`${isDiff ? 'diff-line' : 'line'} ${kind}${isContinued ? ' is-continued' : ''}`}>
        {isNumbered && <span className="diff-number">{before}</span>}
        {isNumbered && <span className="diff-number">{after}</span>}
        {isDiff && <span className="diff-sign">{!isContinued && signs[kind]}</span>}
        <span className="selectable">{text ? said : <br />}</span>
      </div>
    )
  })
})
