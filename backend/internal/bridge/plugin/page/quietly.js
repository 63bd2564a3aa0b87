/**
 * A plugin that throws can keep the whole page from starting.
 * @param {() => unknown} work
 */
export function quietly(work) {
  try {
    work()
  } catch (error) {
    console.warn('dsh-keeper-bridge:', error)
  }
}
