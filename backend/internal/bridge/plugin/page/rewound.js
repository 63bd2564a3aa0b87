/** A filter would grey them too, but would move their tooltips, which are placed against the window. */
const REWOUND_LOOK = '{ opacity: 0.5; mix-blend-mode: luminosity; text-decoration: line-through; }'

/**
 * Greys and strikes through these rows of DSH's chat, which goes on showing what the model has forgotten.
 * @param {string[]} keys
 */
export function rewoundStyles(keys) {
  // A browser drops selectors from a very long list, so each row has its own rule.
  // The second generation draws a reply's reasoning as a row of its own, which shares only the node's key.
  const rowsOf = (/** @type {string} */ key) => `[data-chat-flow-key=${key}], [data-chat-node-key=${key}]`
  return keys.map((key) => `${rowsOf(CSS.escape(key))} ${REWOUND_LOOK}`).join('\n')
}
