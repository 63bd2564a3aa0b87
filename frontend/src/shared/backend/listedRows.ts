import type { Conversation, Listing } from './types'

/** Puts back what the backend left out of a listing's rows. */
export const rowsOf = ({ defaults, logs, changed }: Listing): Conversation[] =>
  changed.map((row) => ({ ...defaults, ...row, log: logs![Number(row.log)]!.join(row.id) }))
