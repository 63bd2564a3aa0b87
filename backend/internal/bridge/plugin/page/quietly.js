/**
 * A plugin that throws can keep the whole page from starting.
 * @template T
 * @param {() => T} work
 */
export function quietly(work) {
  try {
    return work()
  } catch (error) {
    console.warn('dsh-keeper-bridge:', error)
    return undefined
  }
}
