const LONGEST_CHARACTER = 4

const bytesOf = (text: string) => new TextEncoder().encode(text).length

/** Which texts of a clipped reply are cut. Both have one limit in bytes, so a cut one is as long as any. */
export function whatIsCut({ text, reasoning, clipped }: { text: string; reasoning: string; clipped: boolean }) {
  const lead = clipped ? bytesOf(text) - bytesOf(reasoning) : 0
  return { text: clipped && lead > -LONGEST_CHARACTER, reasoning: clipped && lead < LONGEST_CHARACTER }
}
