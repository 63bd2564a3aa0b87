// What a wait asks, as the JSON of a tool's arguments. Keeper reads that, as it reads a log's.

import { parseJSON } from './json.js'

/** @import { Question } from '../types/host.js' */

const MAX_TEXT_LENGTH = 1 << 16
const MAX_JSON_LENGTH = 1 << 19

/** @param {string} text */
export function clipped(text) {
  return text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH)}…` : text
}

/**
 * A call to write a file carries the whole file, so long texts are cut.
 * @param {unknown} input the model's JSON, or the object of a call inside run_code
 */
export function argumentsText(input) {
  try {
    const text = JSON.stringify(typeof input === 'string' ? parseJSON(input) : (input ?? {}), (_key, value) =>
      typeof value === 'string' ? clipped(value) : value,
    )
    return text.length > MAX_JSON_LENGTH ? '' : text
  } catch {
    // The wait is still reported, with its tool alone.
    return ''
  }
}

/**
 * Any tool may ask, so this goes by the request and not by the call.
 * @param {Question[]} questions
 */
export function askedBy(questions) {
  const review = questions.find(({ intent }) => intent?.kind === 'plan-review')
  return review
    ? { kind: 'plan-review', arguments: argumentsText({ plan: review.detail }) }
    : { kind: 'question', arguments: argumentsText({ questions }) }
}
