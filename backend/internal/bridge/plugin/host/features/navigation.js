import { has } from '../control.js'
import { Failure, pastFirstChange } from '../failure.js'
import { idOf, idsOf } from '../input.js'
import { refreshSidebar } from '../sidebar.js'

/** @import { Feature } from '../../types/host.js' */

/**
 * Opens a conversation in DSH's page, and refreshes its sidebar.
 * @type {Feature}
 */
export function navigation(host) {
  /** The second generation may listen on another address, and with TLS. */
  function origin() {
    const server = host.get('webServer')
    return server?.getOrigin?.() ?? (server?.port ? `http://127.0.0.1:${server.port}` : undefined)
  }

  /** @param {string} id */
  async function open(id) {
    if (host.get('workspaceRegistry')?.archivedSessionIds.includes(id)) {
      throw new Failure('refused', 'bridge-open-archived')
    }
    const desktop = host.get('profileContext')?.name === 'desktop'
    const navigated = await host.pages.askOne({ kind: 'open', id })
    if (navigated === false) throw new Failure('refused', 'bridge-no-conversation', { id })
    // The address that raises the desktop app cannot carry an id.
    if (desktop && !navigated) host.pages.leaveForNextPage({ kind: 'open', id })
    return { navigated: navigated ?? false, desktop, origin: host.attempt(origin) }
  }

  return [
    {
      capability: 'open',
      when: () => !!host.get('connection') && has(host.get('webServer'), 'register'),
      operations: { open: ({ id }) => open(idOf(id)) },
    },
    {
      operations: {
        refresh(input) {
          const [added, removed] = [idsOf(input.added), idsOf(input.removed)]
          return pastFirstChange(() => refreshSidebar(host, added, removed))
        },
      },
    },
  ]
}
