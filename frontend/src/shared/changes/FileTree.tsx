import { useVirtualizer } from '@tanstack/react-virtual'
import { useMemo, useRef, useState, type ComponentProps, type ReactNode } from 'react'
import { useTopOnChange } from '../controls/useTopOnChange'
import { FolderLine } from './FolderLine'
import { toggle, treeRows } from './folders'
import './folders.css'

const LINE_HEIGHT = 37
const INDENT = 18

interface Props<T> {
  label: string
  className: string
  files: T[]
  /** What narrows the files. A change starts the list from the top. */
  filters?: unknown
  ticksOf?: (files: T[]) => ComponentProps<typeof FolderLine>['ticks']
  /** Draws a file, given its name within the folder line above. It is unmounted while out of sight. */
  children: (file: T, name: string) => ReactNode
}

/** Any number of files, grouped by folder once there are many. */
export function FileTree<T extends { name: string }>({
  label,
  className,
  files,
  filters,
  ticksOf,
  children,
}: Props<T>) {
  const [toggled, setToggled] = useState<ReadonlySet<string>>(new Set())
  const rows = useMemo(() => treeRows(files, ({ name }) => name, toggled), [files, toggled])
  const scroller = useRef<HTMLDivElement>(null)
  useTopOnChange(scroller, filters)
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: (index) => rows[index]!.key,
    estimateSize: () => LINE_HEIGHT,
    overscan: 12,
    useFlushSync: false,
  })
  return (
    <div ref={scroller} className={`file-tree ${className}`}>
      <ul aria-label={label} style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, start }) => {
          const row = rows[index]!
          return (
            <li
              key={row.key}
              ref={virtualizer.measureElement}
              data-index={index}
              aria-posinset={index + 1}
              aria-setsize={rows.length}
              style={{ top: start, marginLeft: row.depth * INDENT }}
            >
              {row.files ? (
                <FolderLine
                  name={row.name}
                  count={row.files.length}
                  isOpen={row.isOpen}
                  onToggle={() => setToggled(toggle(toggled, row.key))}
                  ticks={ticksOf?.(row.files)}
                />
              ) : (
                children(row.file, row.name)
              )}
            </li>
          )
        })}
      </ul>
    </div>
  )
}
