import { useLayoutEffect, useMemo, useState, type RefObject } from 'react'
import { setPreferences, usePreference } from '../settings/preferences'
import { columns, normalizeLayout, resizeColumn, widthsWithin, type ColumnId, type Layout } from './layout'

export interface LayoutControl {
  /** As it is stored. */
  layout: Layout
  /** As they are drawn. */
  widths: Layout['widths']
  /** The pixels that the six columns have. */
  room: number
  /** Shows a width without storing it, while an edge is being dragged. The other columns hold still. */
  preview: (edge: { id: ColumnId; width: number } | null) => void
  /** Stores a width that the user chose. */
  resize: (id: ColumnId, width: number) => void
  store: (layout: Layout | null) => void
}

function useInnerWidth(list: RefObject<HTMLElement | null>) {
  const [width, setWidth] = useState(Infinity)
  useLayoutEffect(() => {
    const element = list.current!
    // A hidden list has no width.
    const measure = () => setWidth((last) => element.clientWidth || last)
    const observer = new ResizeObserver(measure)
    observer.observe(element)
    measure()
    return () => observer.disconnect()
  }, [list])
  return width
}

/** The one column layout that every table shares, fitted to a list of which `taken` pixels hold no column. */
export function useLayout(list: RefObject<HTMLElement | null>, taken: number): LayoutControl {
  const stored: unknown = usePreference('columns')
  const layout = useMemo(() => normalizeLayout(stored), [stored])
  const room = useInnerWidth(list) - taken
  const [edge, preview] = useState<{ id: ColumnId; width: number } | null>(null)
  return useMemo(() => {
    const fitted = { ...layout, widths: widthsWithin(room, layout.widths) }
    function store(next: Layout | null) {
      setPreferences({ columns: next })
      preview(null)
    }
    function resize(id: ColumnId, width: number) {
      const next = resizeColumn(layout, id, width)
      // At exactly its default the column would give way again, and no arrow key could get past that.
      store(
        widthsWithin(room, next.widths)[id] < next.widths[id] ? resizeColumn(layout, id, columns[id].width + 1) : next,
      )
    }
    const { widths } = edge ? resizeColumn(fitted, edge.id, edge.width) : fitted
    return { layout, widths, room, preview, resize, store }
  }, [edge, layout, room])
}
