import { Controls } from './controls.js'
import { DshRows } from './dsh-rows.js'
import { Favorites } from './favorites.js'
import { Link } from './link.js'
import { followMarkup } from './markup.js'
import { Navigation } from './navigation.js'
import { Painter } from './painter.js'
import { quietly } from './quietly.js'
import { rewoundStyles } from './rewound.js'
import { addRewindCommand } from './slash.js'
import { fillSlots } from './slots.js'
import { STYLES } from './styles.js'
import { UNGROUPED_STYLES } from './ungrouped.js'

/** @import { PageContext, React } from '../types/page.js' */

/**
 * The plugin's half in DSH's page. Keeper joins this folder's modules into one script, so each top-level name is
 * used once in the folder, and each import fits on a line.
 * @param {PageContext} ctx
 * @param {(name: 'react') => React} require
 * @param {string} packageName
 */
export function start(ctx, require, packageName) {
  // A plugin that waits for a service can keep the whole page from starting.
  quietly(() => ctx.inject(['connection', 'sessions'], (scope) => quietly(() => mount(scope, require, packageName))))
}

/**
 * @param {PageContext} ctx
 * @param {(name: 'react') => React} require
 * @param {string} packageName
 */
function mount(ctx, require, packageName) {
  const unloading = new AbortController()
  const look = Object.assign(document.createElement('style'), { textContent: STYLES })
  const style = document.createElement('style')
  const navigation = new Navigation(ctx)
  const link = new Link(ctx, navigation, packageName, unloading.signal)
  const language = new MutationObserver(() => link.notify())
  ctx.effect(() => () => {
    unloading.abort()
    language.disconnect()
    look.remove()
    style.remove()
  })
  document.head.append(look, style)
  language.observe(document.documentElement, { attributeFilter: ['lang'] })

  const painter = new Painter(unloading.signal)
  link.subscribe(() => {
    const rules = (link.state?.hideUngrouped ? UNGROUPED_STYLES : '') + rewoundStyles([...link.rewoundRows])
    // New rules have the browser style the whole page again.
    if (style.textContent !== rules) style.textContent = rules
    painter.redraw()
  })
  link.run()

  const parts = { link, navigation, painter, controls: new Controls(link, navigation, painter) }
  ctx.inject(['slots'], (scope) => quietly(() => fillSlots(scope, require('react'), parts)))
  ctx.inject(['commandUi'], (scope) => quietly(() => addRewindCommand(scope, parts)))
  followMarkup(parts, new Favorites(parts, new DshRows(ctx, navigation), unloading.signal), unloading.signal)
}
