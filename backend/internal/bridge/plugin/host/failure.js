const MAX_DETAIL_LENGTH = 500

/** An error for Keeper: a code of its wording, and what Keeper may conclude from it. */
export class Failure extends Error {
  /**
   * @param {'refused' | 'busy' | 'unavailable'} kind after the first two, nothing has changed
   * @param {string} code
   * @param {Record<string, string>} values
   * @param {string[]} [doing]
   */
  constructor(kind, code, values = {}, doing) {
    super(code)
    this.wire = { kind, code, values, doing }
  }
}

/** @param {unknown} error */
export function detailOf(error) {
  return String(error instanceof Error ? error.message : error).slice(0, MAX_DETAIL_LENGTH)
}

/**
 * Any other error is DSH's own refusal.
 * @param {unknown} error
 */
export function failureOf(error) {
  return error instanceof Failure ? error : new Failure('refused', 'bridge-refused', { detail: detailOf(error) })
}

/**
 * Runs the steps that follow an operation's first change, where a failure no longer means that nothing changed.
 * @param {() => Promise<unknown>} steps
 */
export async function pastFirstChange(steps) {
  try {
    await steps()
  } catch (error) {
    throw new Failure('unavailable', 'bridge-interrupted', { detail: detailOf(error) })
  }
}
