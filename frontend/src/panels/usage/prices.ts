import type { Prices } from '../../shared/backend/types'

export const priceKinds = ['input', 'output', 'cacheRead', 'cacheWrite'] as const
type PriceKind = (typeof priceKinds)[number]

type Price = Prices['models'][string]['earlier'][number]
type TypedPrice = Record<PriceKind, string>

const plain = new Intl.NumberFormat('en', { useGrouping: false, maximumFractionDigits: 20 })

export const typedOf = (price?: Price) =>
  Object.fromEntries(
    priceKinds.map((kind) => [kind, price?.[kind] == null ? '' : plain.format(price[kind])]),
  ) as TypedPrice

// A Chinese keyboard gives full-width digits and stops.
const tidy = (text: string) => text.normalize('NFKC').replace('。', '.').trim()

/** A comma is refused, because it may mark decimals or thousands. */
const isAmount = (text: string) => /^(\d{1,9}(\.\d*)?|\.\d+)$/.test(text)

/** A row with nothing typed has no price. Any other needs its input and output. */
export function readPrice(typed: TypedPrice): { price?: Price; wrong: PriceKind[] } {
  const given = priceKinds.filter((kind) => tidy(typed[kind]) !== '')
  if (given.length === 0) return { wrong: [] }
  const wrong = priceKinds.filter(
    (kind) => (kind === 'input' || kind === 'output' || given.includes(kind)) && !isAmount(tidy(typed[kind])),
  )
  if (wrong.length > 0) return { wrong }
  const price: Partial<Price> = Object.fromEntries(given.map((kind) => [kind, Number(tidy(typed[kind]))]))
  return { price: price as Price, wrong }
}

/** One of a model's prices in the dialog. */
export interface PriceRow {
  key: number
  model: string
  from: string
  texts: TypedPrice
  /** A saved price is text until the user asks to correct it, so that typing a new one over it cannot reprice the past. */
  isOpen: boolean
}

let lastKey = 0
const rowOf = (model: string, price?: Price): PriceRow => ({
  key: ++lastKey,
  model,
  from: price?.from ?? '',
  texts: typedOf(price),
  isOpen: !price,
})

/** Each model has its prices, the oldest first, or else an empty row. */
export function rowsOf(saved: Prices, inUse: string[]): PriceRow[] {
  const priced = new Map(Object.entries(saved.models))
  return [...new Set([...inUse, ...priced.keys()])].flatMap((model) => {
    const newest = priced.get(model)
    return newest ? [...newest.earlier, newest].map((price) => rowOf(model, price)) : rowOf(model)
  })
}

const dayOf = (now: Date) =>
  [now.getFullYear(), now.getMonth() + 1, now.getDate()].map((part) => String(part).padStart(2, '0')).join('-')

/** Adds a price from today, which starts out as the one before it. */
export function withNewPrice(rows: PriceRow[], last: PriceRow, now: Date): PriceRow[] {
  const added = { ...rowOf(last.model), from: dayOf(now), texts: last.texts }
  return rows.flatMap((row) => (row.key === last.key ? [row, added] : row))
}

/** A model keeps an empty row when its only price goes. */
export function without(rows: PriceRow[], gone: PriceRow): PriceRow[] {
  const isOnly = rows.filter(({ model }) => model === gone.model).length === 1
  return rows.flatMap((row) => (row.key !== gone.key ? row : isOnly ? rowOf(row.model) : []))
}

/** The backend reads the dates, and puts each model's prices in order. */
export function modelsOf(rows: PriceRow[]): Prices['models'] {
  const models = new Map<string, Price[]>()
  for (const { model, from, texts } of rows) {
    const { price } = readPrice(texts)
    if (price) models.set(model, [...(models.get(model) ?? []), { ...price, from }])
  }
  return Object.fromEntries([...models].map(([model, all]) => [model, { ...all.at(-1)!, earlier: all.slice(0, -1) }]))
}

/** Spells a typed date so that it sorts. The backend refuses one that is no date. */
const sortable = (typed: string) =>
  (typed.normalize('NFKC').match(/\d+/g) ?? []).map((part) => part.padStart(2, '0')).join('-')

/** The amounts that hold on a day, as text to compare, or nothing if it has no price. */
function amountsOn(prices: Prices['models'][string] | undefined, day: string) {
  const price = (prices ? [...prices.earlier, prices] : [])
    .filter(({ from }) => sortable(from ?? '') <= day)
    .sort((a, b) => sortable(a.from ?? '').localeCompare(sortable(b.from ?? '')))
    .at(-1)
  return price && priceKinds.map((kind) => price[kind] ?? price.input).join()
}

/** The models for which saving would change or take away the price of a day before today. */
export function repriced(saved: Prices, rows: PriceRow[], now: Date): string[] {
  const entered = new Map(Object.entries(modelsOf(rows)))
  return Object.entries(saved.models).flatMap(([model, was]) => {
    const starts = [...was.earlier, was, ...rows.filter((row) => row.model === model)]
    const differs = starts
      .map(({ from }) => sortable(from ?? ''))
      .filter((day) => day < dayOf(now) && amountsOn(was, day))
      .some((day) => amountsOn(was, day) !== amountsOn(entered.get(model), day))
    return differs ? [model] : []
  })
}
