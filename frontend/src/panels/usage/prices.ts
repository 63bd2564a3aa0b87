import type { Prices } from '../../shared/backend/types'

export const priceKinds = ['input', 'output', 'cacheRead', 'cacheWrite'] as const
type PriceKind = (typeof priceKinds)[number]

type Price = Prices['models'][string]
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
