const LONGEST_CHARACTER = 4

const bytesOf = (text: string) => new TextEncoder().encode(text).length

/** Which texts of a clipped reply are cut. Both have the same limit in bytes, so a cut text is the longest. */
export function clippedTexts({ text, reasoning, clipped }: { text: string; reasoning: string; clipped: boolean }) {
  const lead = clipped ? bytesOf(text) - bytesOf(reasoning) : 0
  return { text: clipped && lead > -LONGEST_CHARACTER, reasoning: clipped && lead < LONGEST_CHARACTER }
}
