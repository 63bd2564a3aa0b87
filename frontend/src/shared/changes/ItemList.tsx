import { useVirtualizer } from '@tanstack/react-virtual'
import { useMemo, useRef, useState } from 'react'
import { useDamage } from '../backend/queries'
import type { Item, ItemFile } from '../backend/types'
import { Badge } from '../controls/Badge'
import { explainCause } from '../conversations/FindingCause'
import { nameOf } from '../conversations/rows'
import { formatBytes, formatCount } from '../wording/format'
import { explain, t, useTranslation } from '../wording/i18n'
import { FileLine } from './FileLine'
import { FolderLine } from './FolderLine'
import { toggle, treeRows, type TreeRow } from './folders'
import { byStatus, statuses, toneOf } from './tally'
import type { FileTicks } from './useFileTicks'

const LINE_HEIGHT = 30
const INDENT = 14

interface Line {
  item: Item
  row?: TreeRow<ItemFile>
}

/** Items with project files come early, so that a long list does not hide them. */
const withFilesFirst = (items: Item[]) => items.sort((a, b) => Math.sign(b.files.length) - Math.sign(a.files.length))

interface Props {
  items: Item[]
  /** The request's action. A line that stands for another, as in a cleanup or a run of auto-archive, names its own. */
  asked?: string
  fileTicks?: FileTicks
}

/** The lines of a preview or a result, failures first, each with its project files. */
export function ItemList({ items, asked, fileTicks }: Props) {
  const { t } = useTranslation()
  const [toggled, setToggled] = useState<ReadonlySet<string>>(new Set())
  const ordered = useMemo(
    () =>
      Object.values(byStatus(items))
        .flatMap(withFilesFirst)
        .flatMap((item): Line[] => [
          { item },
          ...treeRows(item.files, ({ path }) => path, toggled).map((row) => ({ item, row })),
        ]),
    [items, toggled],
  )
  const scroller = useRef<HTMLDivElement>(null)
  const virtualizer = useVirtualizer({
    count: ordered.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => LINE_HEIGHT,
    overscan: 10,
    useFlushSync: false,
  })
  return (
    <div ref={scroller} className="plan-items" role="group" tabIndex={0} aria-label={t('changes.items')}>
      <ul style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, start }) => {
          const { item, row } = ordered[index]!
          const ticks = item.status === 'planned' ? fileTicks : undefined
          return (
            <li
              key={index}
              ref={virtualizer.measureElement}
              data-index={index}
              style={{ top: start, left: (row?.depth ?? 0) * INDENT }}
            >
              {!row ? (
                <ItemLine item={item} namesAction={!!asked && !!item.action && item.action !== asked} />
              ) : row.files ? (
                <div className="plan-file">
                  <FolderLine
                    name={row.name}
                    count={row.files.length}
                    isOpen={row.isOpen}
                    onToggle={() => setToggled(toggle(toggled, row.key))}
                    ticks={ticks && folderTicks(row.files, ticks)}
                  />
                  {!ticks && <p className="muted">{countByStatus(row.files)}</p>}
                </div>
              ) : (
                <FileLine file={row.file} name={row.name} ticks={ticks} />
              )}
            </li>
          )
        })}
      </ul>
    </div>
  )
}

function folderTicks(files: ItemFile[], ticks: FileTicks) {
  const offered = files.filter((file) => file.offered)
  return {
    ticked: files.filter(ticks.has).length,
    offered: offered.length,
    set: (isTicked: boolean) => (isTicked ? ticks.tickUsual(offered) : ticks.set(offered, false)),
  }
}

const countByStatus = (files: ItemFile[]) =>
  statuses
    .map((status) => ({ status, count: files.filter((file) => file.status === status).length }))
    .flatMap(({ status, count }) => (count > 0 ? `${t(`changes.file.${status}`)} ${formatCount(count)}` : []))
    .join(' · ')

function ItemLine({ item, namesAction }: { item: Item; namesAction: boolean }) {
  const { t } = useTranslation()
  return (
    <>
      <div className="inline">
        <bdi className="clipped" title={item.id}>
          {nameOf(item, t)}
        </bdi>
        {item.subagents > 0 && <Badge>{t('changes.subagents', { count: item.subagents })}</Badge>}
        <span className="plan-size muted">{item.bytes > 0 && formatBytes(item.bytes)}</span>
        {namesAction && item.status !== 'planned' && <Badge>{t(`changes.action.${item.action}`)}</Badge>}
        <Badge tone={toneOf(item.status)}>
          {item.status === 'planned' ? t(`changes.action.${item.action}`) : t(`changes.status.${item.status}`)}
        </Badge>
      </div>
      {item.action === 'repair' && item.status === 'planned' && <Causes id={item.id} />}
      {item.why && <p className="muted selectable">{explain(item.why)}</p>}
    </>
  )
}

/** A repair's sentences refer to its causes. */
function Causes({ id }: { id: string }) {
  const finding = useDamage().data?.find((one) => one.id === id)
  return finding?.causes.map((cause, place) => (
    <p key={place} className="muted selectable">
      {explainCause(cause, finding)}
    </p>
  ))
}
