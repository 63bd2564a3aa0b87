const MAX_CHARACTERS = 100_000
/** The parser's work grows with the square of the marks in one paragraph, item or row. */
const MAX_WORK = 1000 ** 2

const tooDeep = /^(?:[ \t]*(?:>|[-+*][ \t]|\d{1,9}[.)][ \t])){33}/
const fence = /^[ \t>]*(`{3,}(?=[^`]*$)|~{3,})/
const startsBlock = /^[ \t>]*(?:$|[-+*#][ \t#]|\d{1,9}[.)][ \t])/
const tableRule = /^(?=.*\|)(?=.*-)[-:| \t>]+$/

/** Says whether a text can be drawn as Markdown without holding up the window or overflowing its stack. */
export function isParsable(text: string): boolean {
  if (text.length > MAX_CHARACTERS) return false
  let [work, marks, columns, openFence] = [0, 0, 0, '']
  for (const line of text.split(/\r\n?|\n/)) {
    const found = fence.exec(line)?.[1]
    if (openFence) {
      if (found?.startsWith(openFence)) openFence = ''
      continue
    }
    if (tooDeep.test(line)) return false
    openFence = found ?? ''
    if (tableRule.test(line)) columns = line.split('|').length
    else if (line.trim() === '') columns = 0
    if (columns > 0 || startsBlock.test(line)) [work, marks] = [work + marks ** 2 + columns * 20, 0]
    marks += line.replace(/[^\]*_~]/g, '').length
  }
  return work + marks ** 2 <= MAX_WORK
}
