import { describe, expect, it } from 'vitest'
import { columns, isDefaultLayout, normalizeLayout, moveColumn, nextWidth, resizeColumn, widthsWithin } from './layout'

const usual = normalizeLayout(null)

describe('a stored layout', () => {
  it.each([null, undefined, 7, 'wide', [], { order: 'name', widths: 3 }, { order: null, widths: null }])(
    'gives the default for %j',
    (stored) => {
      const layout = normalizeLayout(stored)
      expect(layout.order).toEqual(['size', 'idle', 'name', 'files', 'workspace', 'time'])
      expect(isDefaultLayout(layout)).toBe(true)
    },
  )

  it('loses unknown and repeated columns, and regains missing ones', () => {
    const { order } = normalizeLayout({ order: ['time', 'colour', 'name', 'time', 4, 'constructor'] })
    expect(order).toEqual(['time', 'name', 'size', 'idle', 'files', 'workspace'])
  })

  it('has its widths brought within bounds', () => {
    const { widths } = normalizeLayout({
      widths: { size: -5, idle: '90', name: 1e9, files: NaN, time: 150.4, colour: 1 },
    })
    expect(widths).toEqual({ ...usual.widths, size: columns.size.min, name: columns.name.max, time: 150 })
  })

  it('comes back unchanged when it is sound', () => {
    const layout = resizeColumn(moveColumn(usual, 'name', 0), 'time', 200)
    expect(normalizeLayout(JSON.parse(JSON.stringify(layout)))).toEqual(layout)
  })
})

it('moves a column into the place of another, in either direction', () => {
  expect(moveColumn(usual, 'size', 2).order).toEqual(['idle', 'name', 'size', 'files', 'workspace', 'time'])
  expect(moveColumn(usual, 'time', 1).order).toEqual(['size', 'time', 'idle', 'name', 'files', 'workspace'])
})

it('counts a new order or a new width as a change', () => {
  expect(isDefaultLayout(moveColumn(usual, 'idle', 0))).toBe(false)
  expect(isDefaultLayout(resizeColumn(usual, 'idle', 101))).toBe(false)
})

it.each(usual.order)('cycles %s through default, +60 and +140', (id) => {
  const extras = []
  let layout = usual
  for (let click = 0; click < 3; click++) {
    layout = resizeColumn(layout, id, nextWidth(id, layout.widths[id]))
    extras.push(layout.widths[id] - columns[id].width)
  }
  expect(extras).toEqual([60, 140, 0])
})

it('joins the cycle from a dragged width', () => {
  const { width } = columns.name
  expect([-20, 75, 300].map((extra) => nextWidth('name', width + extra) - width)).toEqual([0, 140, 0])
})

describe('in a narrow window', () => {
  const total = (widths: object) => Object.values(widths).reduce((sum, width) => sum + width)
  // The least window, less the sidebar, the ticks and buttons, and the frame and scroll bar of Windows.
  const leastRoom = 860 - 214 - 98 - 16 - 17

  it('fills the room and no more, at every width', () => {
    for (let room = leastRoom; room <= total(usual.widths); room++) {
      const widths = widthsWithin(room, usual.widths)
      expect(total(widths)).toBeLessThanOrEqual(room)
      expect(total(widths)).toBeGreaterThan(room - 6)
      expect(normalizeLayout({ widths }).widths).toEqual(widths)
    }
    expect(widthsWithin(2000, usual.widths)).toEqual(usual.widths)
  })

  it('keeps the widths that the user set, also when they do not fit', () => {
    const own = resizeColumn(resizeColumn(usual, 'name', 400), 'idle', 70).widths
    expect(widthsWithin(800, own)).toMatchObject({ name: 400, idle: 70 })
    expect(total(widthsWithin(800, own))).toBeLessThanOrEqual(800)
    expect(widthsWithin(leastRoom, own)).toMatchObject({ name: 400, idle: 70, files: columns.files.min })
  })
})
