import { headerButton, rowMenu, STYLES } from './controls.js'
import { Link } from './link.js'
import { Navigation } from './navigation.js'
import { rewoundStyles } from './rewound.js'
import { UNGROUPED_STYLES } from './ungrouped.js'

/** @import { PageContext, React } from '../types/page.js' */

/**
 * The plugin's half in DSH's page. Keeper joins this folder's modules into one script, so each top-level name is
 * used once in the folder, and each import fits on a line.
 * @param {PageContext} ctx
 * @param {(name: 'react') => React} require
 */
export function start(ctx, require) {
  // A plugin that throws, or that waits for a service, can keep the whole page from starting.
  quietly(() => ctx.inject(['connection', 'sessions'], (scope) => quietly(() => mount(scope, require))))
}

/** @param {() => unknown} work */
function quietly(work) {
  try {
    work()
  } catch (error) {
    console.warn('dsh-keeper-bridge:', error)
  }
}

/**
 * @param {PageContext} ctx
 * @param {(name: 'react') => React} require
 */
function mount(ctx, require) {
  const unloading = new AbortController()
  const style = document.createElement('style')
  ctx.effect(() => () => {
    unloading.abort()
    style.remove()
  })
  document.head.append(style)

  const link = new Link(ctx, new Navigation(ctx), unloading.signal)
  link.subscribe(() => {
    style.textContent = STYLES + (link.state?.hideUngrouped ? UNGROUPED_STYLES : '') + rewoundStyles(link.rewoundRows)
  })
  link.run()

  ctx.inject(['slots'], (scope) => {
    const slots = scope.get('slots')
    for (const [name, component] of Object.entries({
      'conversation.session.header.actions': headerButton,
      'sidebar.workspaces.session.menu.item': rowMenu,
    })) {
      // A slot that this DSH lacks never calls back.
      const register = () => slots?.register({ name, id: 'dsh-keeper', order: 500 }, component(require('react'), link))
      quietly(() => slots?.inject(name, register))
    }
  })
}
