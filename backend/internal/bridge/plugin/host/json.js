import { Failure } from './failure.js'

/** MaxDepth in fsx. */
const MAX_DEPTH = 10_000

/**
 * Is JSON.parse, but refuses deep nesting, whose arrays would fill DSH's memory.
 * @param {string} text
 */
export function parseJSON(text) {
  let depth = 0
  for (let at = 0; at < text.length; at++) {
    const char = text[at]
    if (char === '"') {
      for (at++; at < text.length && text[at] !== '"'; at++) if (text[at] === '\\') at++
    } else if (char === ']' || char === '}') {
      depth--
    } else if ((char === '[' || char === '{') && ++depth > MAX_DEPTH) {
      throw new Failure('refused', 'bridge-request-deep', { limit: MAX_DEPTH.toLocaleString('en') })
    }
  }
  return JSON.parse(text)
}
