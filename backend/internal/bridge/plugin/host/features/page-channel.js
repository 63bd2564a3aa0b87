import { randomUUID } from 'node:crypto'
import { ChangedFiles } from '../changed-files.js'
import { eventsOf, load } from '../commands.js'
import { Queue } from '../control.js'
import { badRequest, idOf, plainIdOf, recordOf } from '../input.js'
import { commandFor, launch, runCommand, targetFor } from '../launch.js'
import { logPath } from '../log-path.js'
import { routePage } from '../page-route.js'
import { PageStateFile } from '../page-state.js'
import { isMarker, promptsOf, rewoundRows } from '../rewound.js'

/** @import { Host } from '../host.js' */
/** @import { Caller } from '../page-route.js' */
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
  const changedFiles = new ChangedFiles(host)
  const marking = new Queue()
  host.every(STATE_INTERVAL_MS, () => pages.count > 0 && followFile())

  /** @param {Caller} caller */
  function stateFor({ isLocal }) {
    followFile()
    const { executable, ...state } = file.state
    return { ...state, canLaunch: isLocal && executable !== '' }
  }

  /**
   * @type {{ [Name in keyof Endpoints]: (input: Record<string, unknown>, caller: Caller) =>
   *   Promise<Endpoints[Name]['answer']> }}
   */
  const endpoints = {
    async sleep({ page, revision }, { closed }) {
      let asleep = true
      // The connection drops when the page is closed.
      host.whenAborted(closed, () => asleep && pages.drop(idOf(page)))
      return pages.sleep(revision).finally(() => (asleep = false))
    },
    async report({ page, viewing, listens, showing, results, package: packageName }, caller) {
      const state = stateFor(caller)
      pages.wasReached ||= packageName === host.packageName
      const commands = pages.exchange({
        page: idOf(page),
        viewing: viewing ? idOf(viewing) : '',
        listens: listens === true,
        results: Array.isArray(results) ? results : [],
      })
      const rewound = showing ? rewoundStamp(idOf(showing)) : ''
      const changed = showing && state.canLaunch ? changedFiles.stamp(idOf(showing)) : ''
      return { commands, state, rewound, changed }
    },
    state: async (_input, caller) => stateFor(caller),
    async 'changed-files'({ id }, caller) {
      return stateFor(caller).canLaunch ? changedFiles.count(file.state.executable, plainIdOf(id)) : []
    },
    async prompts({ id }) {
      const session = host.get('sessions')?.get(idOf(id)) ?? (await load(host, idOf(id))).session
      return promptsOf(eventsOf(session))
    },
    async 'rewound-rows'({ id }) {
      const session = host.get('sessions')?.get(idOf(id))
      return (session && host.attempt(() => rewoundRows(eventsOf(session)))) ?? []
    },
    async launch(asked, caller) {
      if (!stateFor(caller).canLaunch) return false
      const { executable } = file.state
      const command = commandFor(asked)
      if (!command) return launch(executable, host.home, targetFor(asked))
      return (await marking.run(() => runCommand(executable, host.home, command))) !== undefined
    },
    'log-path': async ({ id }) => logPath(host.home, plainIdOf(id)),
  }

  routePage(host, async (name, input, caller) => {
    if (!Object.hasOwn(endpoints, name)) throw badRequest('endpoint')
    return endpoints[/** @type {keyof Endpoints} */ (name)](recordOf(input), caller)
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
