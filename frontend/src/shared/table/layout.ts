export const columns = {
  size: { width: 84, min: 60, max: 240 },
  idle: { width: 80, min: 56, max: 240 },
  name: { width: 330, min: 160, max: 900 },
  files: { width: 76, min: 52, max: 240 },
  workspace: { width: 140, min: 72, max: 480 },
  time: { width: 128, min: 80, max: 320 },
}

export type ColumnId = keyof typeof columns

export interface Layout {
  order: ColumnId[]
  widths: Record<ColumnId, number>
}

const defaultOrder = Object.keys(columns) as ColumnId[]
const CYCLE_STEPS = [0, 60, 140]

function fitWidth(id: ColumnId, width: unknown): number {
  const column = columns[id]
  if (typeof width !== 'number' || !Number.isFinite(width)) return column.width
  return Math.min(column.max, Math.max(column.min, Math.round(width)))
}

/** Makes a valid layout from any stored value, so that damaged preferences never hide a column. */
export function normalizeLayout(stored: unknown): Layout {
  const { order, widths } = Object(stored) as { order?: unknown; widths?: Record<string, unknown> }
  const known = Array.isArray(order) ? order.filter((id): id is ColumnId => defaultOrder.includes(id)) : []
  return {
    order: [...new Set([...known, ...defaultOrder])],
    widths: Object.fromEntries(defaultOrder.map((id) => [id, fitWidth(id, widths?.[id])])) as Layout['widths'],
  }
}

/** The widths that columns shrink to in a narrow window, step by step. The name goes below 260 only as a last resort. */
const SHRINKING: Partial<Layout['widths']>[] = [
  { name: 260 },
  { size: 68, idle: 58, files: 52, workspace: 78, time: 86 },
  { name: columns.name.min },
]

/** The widths to draw in so many pixels. Only columns at their default give way, so the user's own widths hold. */
export function widthsWithin(room: number, stored: Layout['widths']): Layout['widths'] {
  const widths = { ...stored }
  const sum = (of: (id: ColumnId) => number) => defaultOrder.reduce((total, id) => total + of(id), 0)
  for (const least of SHRINKING) {
    const slack = (id: ColumnId) => (stored[id] === columns[id].width ? widths[id] - (least[id] ?? widths[id]) : 0)
    const excess = sum((id) => widths[id]) - room
    if (excess <= 0) break
    const share = Math.min(1, excess / sum(slack))
    for (const id of defaultOrder) widths[id] -= Math.ceil(share * slack(id))
  }
  return widths
}

export function isDefaultLayout({ order, widths }: Layout): boolean {
  return defaultOrder.every((id, place) => order[place] === id && widths[id] === columns[id].width)
}

export function resizeColumn(layout: Layout, id: ColumnId, width: number): Layout {
  return { ...layout, widths: { ...layout.widths, [id]: fitWidth(id, width) } }
}

/** The next of default, +60 and +140 above a width, and then the default again. */
export function nextWidth(id: ColumnId, width: number): number {
  const usual = columns[id].width
  return usual + (CYCLE_STEPS.find((step) => usual + step > width) ?? 0)
}

export function moveColumn(layout: Layout, id: ColumnId, place: number): Layout {
  const order = layout.order.filter((other) => other !== id)
  order.splice(Math.max(0, place), 0, id)
  return { ...layout, order }
}
