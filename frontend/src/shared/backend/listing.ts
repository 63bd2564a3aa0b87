import * as api from './api'
import { rowsOf } from './listedRows'
import type { Conversation, Listing } from './types'

interface Known {
  version: number
  conversations: Conversation[]
}

/** Unchanged conversations keep their identity, and so does an unchanged list, to avoid a render. */
export function merge(known: Known, listing: Listing): Known {
  const { version, whole, removed } = listing
  const changed = rowsOf(listing)
  if (whole) return { version, conversations: changed }
  if (changed.length + removed.length === 0) return { ...known, version }
  const replaced = new Set([...removed, ...changed.map(({ id }) => id)])
  return { version, conversations: [...changed, ...known.conversations.filter(({ id }) => !replaced.has(id))] }
}

let latest: Known = { version: 0, conversations: [] }

/** Gives every conversation after a listing of what changed since `known`. */
export function takeListing(listing: Listing, known = latest): Conversation[] {
  const next = merge(known, listing)
  if (next.version > latest.version) latest = next
  return next.conversations
}

/** Gives every conversation, and asks the backend only for those that changed. */
export async function readConversations(): Promise<Conversation[]> {
  const known = latest
  return takeListing(await api.Conversations.List(known.version), known)
}
