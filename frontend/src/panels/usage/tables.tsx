import { useState, type ReactNode } from 'react'
import type { Usage, UsageGroup } from '../../shared/backend/types'
import { Button } from '../../shared/controls/Button'
import { Empty } from '../../shared/controls/Placeholder'
import { nameOf } from '../../shared/conversations/rows'
import { totalBytes } from '../../shared/table/row'
import { formatBytes, formatCount, formatShare } from '../../shared/wording/format'
import { useTranslation } from '../../shared/wording/i18n'
import { openViewer } from '../../viewer/open'
import { figureLabel, figureNames, formatFigure, isOverTime, nameOfPeriod } from './figures'

export function TokenTable({ usage: { by, groups, currency }, onPrices }: { usage: Usage; onPrices?: () => void }) {
  const { t } = useTranslation()
  function nameOfGroup({ key, title, deleted }: UsageGroup): ReactNode {
    if (key == null) return t(by === 'model' ? 'usage.unknownModel' : 'conversations.ungrouped')
    if (isOverTime(by)) return nameOfPeriod(key)
    if (by !== 'conversation') return key
    if (deleted) return <span className="muted">{t('usage.deleted')}</span>
    return (
      <Button kind="link" onClick={() => openViewer(key)}>
        <span className="clipped">{nameOf({ id: key, title }, t)}</span>
      </Button>
    )
  }
  return (
    <FigureTable
      headings={[t(`usage.views.${by}`), ...figureNames.map((name) => figureLabel(name, currency))]}
      items={isOverTime(by) ? [...groups].reverse() : groups}
      name={nameOfGroup}
      hint={({ key, path, title, deleted }) => (deleted ? key : (path ?? title))}
      figures={(group) =>
        figureNames.map((name) =>
          name === 'cost' && group.unpriced && onPrices ? (
            // The total's button is the keyboard's way there, so that a long table adds no stops.
            <Button kind="link" tabIndex={-1} title={t('usage.prices.enter')} onClick={onPrices}>
              {formatFigure(group, name)}
            </Button>
          ) : (
            formatFigure(group, name)
          ),
        )
      }
    />
  )
}

export function DiskTable({ disk }: { disk: Usage['disk'] }) {
  const { t } = useTranslation()
  if (disk.length === 0) return <Empty>{t('conversation.none')}</Empty>
  const total = totalBytes(disk)
  return (
    <>
      <p className="muted">{t('usage.diskNote', { size: formatBytes(total) })}</p>
      <FigureTable
        headings={[t('usage.views.workspace'), t('usage.conversations'), t('usage.size'), t('usage.share')]}
        items={disk}
        name={({ key }) => key ?? t('conversations.ungrouped')}
        hint={({ path }) => path}
        figures={({ conversations, bytes }) => [
          formatCount(conversations),
          formatBytes(bytes),
          formatShare(bytes / (total || 1)),
        ]}
      />
    </>
  )
}

interface Props<T> {
  headings: string[]
  items: T[]
  name: (item: T) => ReactNode
  hint: (item: T) => string | undefined
  figures: (item: T) => ReactNode[]
  /** For rows that come and go. */
  keyOf?: (item: T) => number
  rowsPerPage?: number
}

export function FigureTable<T>({ headings, items, name, hint, figures, keyOf, rowsPerPage = 100 }: Props<T>) {
  const { t } = useTranslation()
  const [limit, setLimit] = useState(rowsPerPage)
  return (
    <>
      <table className="figure-table">
        <thead>
          <tr>
            {headings.map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {items.slice(0, limit).map((item, place) => (
            <tr key={keyOf?.(item) ?? place}>
              <th scope="row" className="clipped" title={hint(item) ?? undefined}>
                {name(item)}
              </th>
              {figures(item).map((figure, column) => (
                <td key={column}>{figure}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {items.length > limit && (
        <p>
          <Button onClick={() => setLimit(limit * 2)}>
            {t('usage.showMore', { shown: limit, total: items.length })}
          </Button>
        </p>
      )}
    </>
  )
}
