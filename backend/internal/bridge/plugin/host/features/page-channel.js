import { randomUUID } from 'node:crypto'
import { eventsOf } from '../commands.js'
import { badRequest, idOf, plainIdOf, recordOf } from '../input.js'
import { launch } from '../launch.js'
import { logPath } from '../log-path.js'
import { routePage } from '../page-route.js'
import { PageStateFile } from '../page-state.js'
import { isMarker, rewoundRows } from '../rewound.js'

/** @import { Host } from '../host.js' */
/** @import { Feature, Session } from '../../types/host.js' */
/** @import { Endpoints } from '../../types/channel.js' */

const STATE_INTERVAL_MS = 400

/**
 * Answers the plugin's half in DSH's page.
 * @type {Feature}
 */
export function pageChannel(host) {
  const { pages } = host
  const file = new PageStateFile(host.home)
  const followFile = () => file.reload() && pages.wake()
  const rewoundStamp = followRewinds(host)
  host.every(STATE_INTERVAL_MS, () => pages.count > 0 && followFile())

  /**
   * @type {{ [Name in keyof Endpoints]: (input: Record<string, unknown>, closed: AbortSignal) =>
   *   Promise<Endpoints[Name]['answer']> }}
   */
  const endpoints = {
    async sleep({ page, revision }, closed) {
      let asleep = true
      // The connection drops when the page is closed.
      host.whenAborted(closed, () => asleep && pages.drop(idOf(page)))
      return pages.sleep(revision).finally(() => (asleep = false))
    },
    async report({ page, viewing, showing, results }) {
      followFile()
      const commands = pages.exchange({
        page: idOf(page),
        viewing: viewing ? idOf(viewing) : '',
        results: Array.isArray(results) ? results : [],
      })
      const { executable, ...state } = file.state
      const rewound = showing ? rewoundStamp(idOf(showing)) : ''
      return { commands, state: { ...state, canLaunch: executable !== '' }, rewound }
    },
    async 'rewound-rows'({ id }) {
      const session = host.get('sessions')?.get(idOf(id))
      return (session && host.attempt(() => rewoundRows(eventsOf(session)))) ?? []
    },
    launch: async ({ action, id }) => launch(file.state.executable, host.home, action, plainIdOf(id)),
    'log-path': async ({ id }) => logPath(host.home, plainIdOf(id)),
  }

  routePage(host, async (name, input, closed) => {
    if (!Object.hasOwn(endpoints, name)) throw badRequest('endpoint')
    return endpoints[/** @type {keyof Endpoints} */ (name)](recordOf(input), closed)
  })
  return []
}

/**
 * Gives a function that stamps a conversation's rewound rows, so that a page asks for them only when they change.
 * @param {Host} host
 */
function followRewinds(host) {
  /** @type {WeakMap<Session, string>} */
  const stamps = new WeakMap()
  // A page can show a conversation before DSH has loaded it.
  host.on('session/created', () => host.pages.wake())
  host.on('session/event', (session, event) => isMarker(event) && stamps.delete(session) && host.pages.wake())
  return (/** @type {string} */ id) => {
    const session = host.get('sessions')?.get(id)
    if (!session) return ''
    const stamp = stamps.get(session) ?? randomUUID()
    stamps.set(session, stamp)
    return stamp
  }
}
