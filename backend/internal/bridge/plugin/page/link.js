import { quietly } from './quietly.js'

/** @import { Endpoints, Mark, PageState, Report } from '../types/channel.js' */
/** @import { PageContext } from '../types/page.js' */
/** @import { Navigation } from './navigation.js' */

const CHANNEL = '/dsh-keeper'
const FRAGMENT = 'keeper-open'
const VIEWING_INTERVAL_MS = 3000
const FIRST_RETRY_MS = 250
const LONGEST_RETRY_MS = 10_000

/** This page's line to the plugin's half in DSH's host. */
export class Link {
  /**
   * Undefined while the host's half does not answer, so that the page is DSH's own again once the bridge is removed.
   * @type {PageState & { plugins: string[] } | undefined}
   */
  state
  /** The rewound rows of the conversation that was last on show. */
  #rewound = { id: '', stamp: '', keys: /** @type {Set<string>} */ (new Set()) }
  /** How many files each of its turns changed. */
  #changed = { id: '', stamp: '', byTurn: /** @type {Map<number, number>} */ (new Map()) }
  #counting = false
  #ctx
  #navigation
  #packageName
  #unloaded
  #page = Math.random().toString(36).slice(2)
  /** @type {Set<() => void>} */
  #listeners = new Set()
  /** @type {Report['results']} */
  #results = []
  #viewing = ''
  #showing = ''
  #listens = false
  #reporting = false
  #reportDue = false

  /**
   * @param {PageContext} ctx
   * @param {Navigation} navigation
   * @param {string} packageName
   * @param {AbortSignal} unloaded
   */
  constructor(ctx, navigation, packageName, unloaded) {
    this.#ctx = ctx
    this.#navigation = navigation
    this.#packageName = packageName
    this.#unloaded = unloaded
  }

  /** The keys of the rows to strike through. Another conversation has rows with the same keys. */
  get rewoundRows() {
    return this.state && this.#rewound.id === this.#showing ? this.#rewound.keys : new Set()
  }

  /**
   * @param {string} id
   * @param {number} turn
   */
  changedFiles(id, turn) {
    return this.#changed.id === id ? this.#changed.byTurn.get(turn) : undefined
  }

  /** @param {() => void} listener */
  subscribe = (listener) => {
    this.#listeners.add(listener)
    return () => void this.#listeners.delete(listener)
  }

  /**
   * @template {keyof Endpoints} Name
   * @param {Name} name
   * @param {Endpoints[Name]['input']} input
   */
  async call(name, input) {
    const result = await this.#ctx.get('connection')?.rpc.call(CHANNEL, name, input, this.#unloaded)
    if (!result?.ok) throw new Error(`${CHANNEL}/${name} failed`)
    return /** @type {Endpoints[Name]['answer']} */ (result.value)
  }

  /**
   * Sets a mark or the sound, and says whether that worked. The state then has it.
   * @param {Mark} action
   * @param {string} [id]
   */
  async mark(action, id) {
    const isDone = await this.call('launch', { action, id })
    if (isDone) this.#adopt(await this.call('state', {}))
    return isDone
  }

  run() {
    const signal = this.#unloaded
    // DSH's store calls this among its own listeners.
    const lookAgain = () => quietly(() => this.#lookAgain())
    for (const event of ['focus', 'blur', 'visibilitychange']) addEventListener(event, lookAgain, { signal })
    addEventListener('hashchange', () => this.#followFragment(), { signal })
    const unsubscribe = this.#navigation.subscribe(lookAgain)
    const heartbeat = setInterval(() => this.state && this.#nowViewing() && this.#report(), VIEWING_INTERVAL_MS)

    // A browser gives all of DSH's tabs six connections. So one tab listens to the host, and wakes the others.
    const tabs = new BroadcastChannel(CHANNEL)
    tabs.onmessage = () => this.#report()
    const listen = () => this.#listen(() => tabs.postMessage('wake'))
    const listening = navigator.locks?.request(CHANNEL, { signal }, listen) ?? listen()
    listening.catch(() => {})

    signal.addEventListener('abort', () => {
      unsubscribe()
      clearInterval(heartbeat)
      tabs.close()
      this.#adopt(undefined)
    })
    this.#showing = this.#navigation.showing
    this.#report()
    this.#followFragment()
  }

  #lookAgain() {
    const moved = this.#showing !== this.#navigation.showing
    this.#showing = this.#navigation.showing
    if (moved) this.notify()
    if (moved || this.#nowViewing() !== this.#viewing) this.#report()
  }

  #nowViewing() {
    return document.visibilityState === 'visible' && document.hasFocus() ? this.#navigation.showing : ''
  }

  #followFragment() {
    const id = new URLSearchParams(location.hash.slice(1)).get(FRAGMENT)
    if (!id) return
    history.replaceState(history.state, '', location.pathname + location.search)
    this.#navigation.execute({ kind: 'open', id })
  }

  /** @param {() => void} wakeOthers */
  async #listen(wakeOthers) {
    this.#listens = true
    let revision = ''
    let retry = FIRST_RETRY_MS
    while (!this.#unloaded.aborted) {
      revision = await this.call('sleep', { page: this.#page, revision }).catch(() => '')
      wakeOthers()
      this.#report()
      if (!revision) await new Promise((resolve) => setTimeout(resolve, retry))
      retry = revision ? FIRST_RETRY_MS : Math.min(retry * 2, LONGEST_RETRY_MS)
    }
  }

  /** Tells the host what this page shows, and carries out what it answers. One report runs at a time. */
  async #report() {
    this.#reportDue = true
    if (this.#reporting) return
    this.#reporting = true
    try {
      while (this.#reportDue || this.#results.length > 0) {
        this.#reportDue = false
        this.#viewing = this.#nowViewing()
        const showing = this.#showing
        const report = { page: this.#page, viewing: this.#viewing, showing, results: this.#results.splice(0) }
        const { state, commands, rewound, changed } = await this.call('report', {
          ...report,
          listens: this.#listens,
          package: this.#packageName,
        })
        this.#adopt(state)
        this.#adoptChanged(showing, changed)
        for (const command of commands) this.#results.push([command.number, await this.#navigation.execute(command)])
        await this.#adoptRewound(showing, rewound)
      }
    } catch {
      this.#adopt(undefined)
    } finally {
      this.#reporting = false
    }
  }

  /** @param {PageState | undefined} state */
  #adopt(state) {
    // Behind a proxy, only the page can tell that it is on another machine.
    const isLocal = this.#ctx.get('connection')?.isLoopback !== false
    const next = state && { ...state, canLaunch: state.canLaunch && isLocal, plugins: this.#plugins() }
    if (JSON.stringify(next) === JSON.stringify(this.state)) return
    this.state = next
    this.notify()
  }

  /**
   * @param {string} id
   * @param {string} stamp
   */
  async #adoptRewound(id, stamp) {
    if (!stamp || stamp === this.#rewound.stamp) return
    this.#rewound = { id, stamp, keys: new Set(await this.call('rewound-rows', { id })) }
    this.notify()
  }

  /**
   * Counting can take seconds, for which no command of the host's may wait.
   * @param {string} id
   * @param {string | undefined} stamp
   */
  async #adoptChanged(id, stamp) {
    if (!stamp || stamp === this.#changed.stamp || this.#counting || !this.state?.canLaunch) return
    this.#counting = true
    const counts = await this.call('changed-files', { id }).catch(() => [])
    this.#changed = { id, stamp, byTurn: new Map(counts.map(({ turn, files }) => [turn, files])) }
    this.#counting = false
    this.notify()
    this.#report()
  }

  /** The names of the plugins in this page, other than DSH's own. */
  #plugins() {
    const entries = Array.from(this.#ctx.get('loader')?.entries?.() ?? [])
    return entries.map(({ options }) => options.name).filter((name) => !name.startsWith('@deepseek-ai/'))
  }

  /** Has all that is drawn follow the state. */
  notify() {
    for (const listener of this.#listeners) listener()
  }
}
