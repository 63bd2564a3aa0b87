/** Tags that differ only in letter case, width or spacing are one. */
export const tagKey = (tag: string) => tag.normalize('NFKC').replace(/\s+/g, ' ').trim().toLowerCase()

/** Gives each tag with the number of conversations that have it, in alphabetical order. */
export function countTags(conversations: { tags: string[] }[]): Map<string, number> {
  const counts = new Map<string, number>()
  for (const { tags } of conversations) for (const tag of tags) counts.set(tag, (counts.get(tag) ?? 0) + 1)
  return new Map([...counts].sort(([a], [b]) => a.localeCompare(b)))
}

/** Splits typed text at its commas. A tag that is known keeps its spelling. */
export function tagsIn(typed: string, known: string[]): string[] {
  const spell = (text: string) => known.find((tag) => tagKey(tag) === tagKey(text))
  const parts = spell(typed) ? [typed] : typed.split(/[,，、]/)
  return parts.filter(tagKey).map((part) => spell(part) ?? part.trim())
}
