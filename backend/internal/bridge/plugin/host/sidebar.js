/** @import { Host } from './host.js' */

/**
 * Undoes what a release did to DSH's pages, for the conversations that are still there.
 * @param {Host} host
 * @param {string[]} released a release takes their rows out of the sidebar
 * @param {string[]} left
 */
export async function showAgain(host, released, left) {
  if (released.length > 0) await refreshSidebar(host, released, [])
  await host.pages.askAll({ kind: 'return', ids: left })
}

/**
 * Has the sidebar follow folders that entered or left the home.
 * @param {Host} host
 * @param {string[]} added
 * @param {string[]} removed
 */
export async function refreshSidebar(host, added, removed) {
  const controller = host.get('sessionController')
  if (!controller) {
    // The first generation has no event for a row, so each page reads its list again.
    await host.pages.askAll({ kind: 'refresh', always: added.length > 0, ids: removed })
    return
  }
  for (const id of removed) host.ctx.emit('api-session/removed', id)
  if (added.length === 0) return
  const wanted = new Set(added)
  const { items } = await controller.list({}, host.unloaded)
  for (const summary of items) if (wanted.has(summary.sessionId)) host.ctx.emit('api-session/added', summary)
}
