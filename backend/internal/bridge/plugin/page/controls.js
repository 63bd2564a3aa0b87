import { subscribeToLanguage, wordsIn } from './words.js'

/** @import { Link } from './link.js' */
/** @import { Action } from '../types/channel.js' */
/** @import { React, SlotProps } from '../types/page.js' */

/**
 * @typedef {object} Control
 * @property {string} label
 * @property {string} failure takes the label's place for a moment when act fails
 * @property {() => Promise<boolean>} act
 */

const FAILURE_DURATION_MS = 4000

export const STYLES = `
.dsh-keeper-button, .dsh-keeper-item {
  border: 0; border-radius: 8px; background: none; font: inherit; white-space: nowrap; cursor: pointer;
}
.dsh-keeper-button { padding: 4px 8px; font-size: 12px; color: var(--dsw-alias-label-secondary, inherit); }
.dsh-keeper-item {
  display: block; width: 100%; padding: 8px 10px; text-align: start; color: var(--dsw-alias-label-primary, inherit);
}
:is(.dsh-keeper-button, .dsh-keeper-item):is(:hover, :focus-visible) {
  background: var(--dsw-alias-interactive-bg-hover, #8882);
}`

/**
 * Gives one conversation's controls, which follow Keeper's state and the page's language.
 * @param {React} react
 * @param {Link} link
 * @param {string} id
 * @returns {{ open: Control[], marks: Control[], copies: Control[] }}
 */
function useControls(react, link, id) {
  const state = react.useSyncExternalStore(link.subscribe, () => link.state)
  const words = react.useSyncExternalStore(subscribeToLanguage, () => wordsIn(state?.language ?? ''))
  if (!state) return { open: [], marks: [], copies: [] }

  /** @param {Action} action */
  const launching = (action) => {
    const act = () => link.call('launch', { action, id })
    return state.canLaunch ? [{ label: words[action], failure: words.notStarted, act }] : []
  }
  /**
   * @param {string} label
   * @param {() => string | Promise<string>} textOf
   */
  const copying = (label, textOf) => {
    const act = async () => {
      const text = await textOf()
      if (text) await navigator.clipboard.writeText(text)
      return text !== ''
    }
    return { label, failure: words.notCopied, act }
  }
  /** @param {string[]} ids some plugins store an id without the prefix that DSH gives it */
  const isIn = (ids) => ids.includes(id) || ids.includes(id.replace(/^session-/, ''))
  return {
    open: launching('open'),
    marks: [
      ...launching(isIn(state.favorites) ? 'unfavorite' : 'favorite'),
      ...launching(isIn(state.locked) ? 'unlock' : 'lock'),
    ],
    copies: [copying(words.copyId, () => id), copying(words.copyPath, () => link.call('log-path', { id }))],
  }
}

/**
 * Draws controls as buttons.
 * @param {React} react
 * @param {Control[]} controls
 * @param {{ className: string, role?: string }} attributes
 * @param {() => void} [onDone]
 */
function useButtons(react, controls, attributes, onDone) {
  const [failed, setFailed] = react.useState('')
  return controls.map(({ label, failure, act }, key) => {
    /** @param {{ stopPropagation(): void }} click */
    const onClick = async (click) => {
      // The menu lies inside its row, which a click would open.
      click.stopPropagation()
      if (await act().catch(() => false)) return onDone?.()
      setFailed(label)
      setTimeout(() => setFailed(''), FAILURE_DURATION_MS)
    }
    return react.createElement(
      'button',
      { ...attributes, key, type: 'button', onClick },
      failed === label ? failure : label,
    )
  })
}

/**
 * @param {React} react
 * @param {Link} link
 */
export function headerButton(react, link) {
  return (/** @type {SlotProps} */ { sessionId }) =>
    useButtons(react, useControls(react, link, sessionId).open, { className: 'dsh-keeper-button' })
}

/**
 * @param {React} react
 * @param {Link} link
 */
export function rowMenu(react, link) {
  return (/** @type {SlotProps} */ { sessionId, useMenuOpenState }) => {
    const [, setOpen] = useMenuOpenState?.() ?? []
    const { open, marks, copies } = useControls(react, link, sessionId)
    const attributes = { className: 'dsh-keeper-item', role: 'menuitem' }
    return useButtons(react, [...marks, ...copies, ...open], attributes, () => setOpen?.(false))
  }
}
