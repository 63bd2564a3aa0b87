// A stand-in for the page of DSH 0.2, with the slots, attributes and refusals that its source has.
// The address's query can name other `plugins`, slots that it `lacks`, a host's `command` (or `throws`), and `remote`.
const { createElement: h, Fragment, useState, useSyncExternalStore } = require('react')

const query = new URLSearchParams(location.search)
const listeners = new Set()
const subscribe = (listener) => (listeners.add(listener), () => listeners.delete(listener))
const slots = {}
const commands = new Map()
let selected

function select(id) {
  selected = id
  document.title = id ?? 'nothing'
  for (const listener of listeners) listener()
}

async function call(channel, method, payload, signal) {
  const rpcId = crypto.randomUUID()
  const body = JSON.stringify({ type: 'client-request', rpcId, method, payload })
  const headers = { 'content-type': 'application/json' }
  const response = await fetch(`${channel}/${method}`.slice(1), { method: 'POST', headers, body, signal })
  if (!response.ok) throw new Error(`HTTP ${response.status}`)
  const { type, rpcId: answered, result } = await response.json()
  const isWhole = result.ok || (result.error.code && result.error.message && result.error.details)
  if (type !== 'server-response' || answered !== rpcId || !isWhole) throw new Error('not an answer to this request')
  return result
}

const summaryOf = (id) => ({ id, displayTitle: `Title of ${id}`, retainedBy: id === selected ? { mainView: 1 } : {} })

function hostCommand(_id, name) {
  if (query.get('command') === 'throws') throw new Error('a later DSH takes other arguments')
  return name === query.get('command') ? { name } : undefined
}

/** What was asked of DSH's services. */
window.asked = []
const noting =
  (name) =>
  async (...values) => (asked.push([name, ...values].join(' ')), { ok: true })

const statuses = new Map()
const statusListeners = new Set()
window.setStatus = (id, status) => (statuses.set(id, status), statusListeners.forEach((listener) => listener()))

const services = {
  connection: { rpc: { call }, isLoopback: !query.has('remote') },
  loader: { entries: () => query.getAll('plugins').map((name) => ({ options: { name } })) },
  sessions: {
    list: { getSnapshot: () => ({ byId: Object.fromEntries(ids.map((id) => [id, summaryOf(id)])) }), subscribe },
    using: (id, _options, work) => work({ binding: { session: { rename: noting(`rename ${id}`) } } }),
  },
  'uiSession.sessionStatus': {
    getSnapshot: () => statuses,
    subscribe: (listener) => (statusListeners.add(listener), () => statusListeners.delete(listener)),
  },
  workspaces: {
    list: { getSnapshot: () => ({ archivedSessionIds: ids.filter((id) => id.includes('archived')) }), subscribe },
  },
  slots: {
    inject: (name, register) => query.getAll('lacks').includes(name) || register(),
    register: ({ name }, component) => (slots[name] = component),
  },
  commandUi: { register: (command) => commands.set(command.name, command), directory: { resolve: hostCommand } },
  uiWorkspace: {
    openSession: select,
    clearMain: () => select(undefined),
    pinSession: noting('pin'),
    archiveSession: noting('archive'),
    unarchiveSession: noting('unarchive'),
  },
}

/** The rows of the slash menu. */
window.slashMenu = () =>
  [...commands.values()]
    .filter((command) => command.available({ sessionId: selected }))
    .map(({ name, description }) => {
      if (hostCommand(selected, name)) throw new Error(`/${name} collides with a host command`)
      return `${name}: ${description()}`
    })

const slot = (name, props) =>
  h('div', { 'data-slot': name, style: { display: 'contents' } }, slots[name] && h(slots[name], props))
const keep = (click) => click.stopPropagation()

function Menu({ label, children }) {
  const [isOpen, setOpen] = useState(false)
  document.body.addEventListener('pointerdown', ({ target }) => target.closest('[role=menu]') || setOpen(false))
  const own = h('button', { role: 'menuitem', onClick: () => setOpen(false) }, "DSH's own")
  const items = h('div', { role: 'presentation' }, own, children?.([isOpen, setOpen]))
  const trigger = h('button', { onClick: () => setOpen(true) }, label)
  return h(Fragment, null, trigger, isOpen && h('div', { role: 'menu', onClick: keep }, items))
}

const ViewOptionsMenu = () => h(Menu, { label: 'View options' })

function Row({ id }) {
  const props = { sessionId: id, displayTitle: id }
  const items = (menu) => slot('sidebar.workspaces.session.menu.item', { ...props, useMenuOpenState: () => menu })
  return h(
    'div',
    { role: 'treeitem', 'data-row-key': `session:${id}`, onClick: () => select(id) },
    h('span', null, slot('sidebar.session.row.trailing', { sessionId: id })),
    h(
      'span',
      { onClick: keep },
      h(Menu, { label: `Menu of ${id}` }, items),
      slot('sidebar.workspaces.session.row.action', props),
    ),
  )
}

function group(key, title, members) {
  const rows = members.map((id) => h(Row, { id, key: id }))
  return h('div', null, h('div', { 'data-row-key': `workspace:${key}` }, title), h('div', { role: 'group' }, rows))
}

/** A reply's reasoning is a row of its own, which shares only the node's key. */
function chatRow(kind, key, content, part) {
  const keys = { 'data-chat-flow-key': part ? JSON.stringify([key, part]) : key, 'data-chat-node-key': key }
  return h('div', { 'data-chat-flow-kind': kind, ...keys }, content)
}

const copyBar = () => h('div', { 'data-clock': 'start' }, h('button', { className: 'action' }, 'Copy'))

function Page() {
  const sessionId = useSyncExternalStore(subscribe, () => selected)
  const tree = h('div', { role: 'tree' }, group('here', 'Project', ids), group('', 'Ungrouped', ['stray']))
  return h(
    Fragment,
    null,
    h('div', { 'data-slot': 'sidebar.workspaces' }, h(ViewOptionsMenu, { onGroupPick() {} }), h('div', null, tree)),
    h('footer', null, slot('sidebar.footer.action', { wide: true })),
    sessionId &&
      h(
        'main',
        { key: sessionId, 'data-conversation-session': sessionId },
        h('header', null, slot('conversation.session.header.actions', { sessionId })),
        chatRow('user', '13:input-messagemessage-1', copyBar()),
        chatRow('assistant-step', '14:assistant-step1:1', 'reasoning', 'reasoning'),
        chatRow('steering', '13:input-messagemid:turn', copyBar()),
        chatRow('assistant-step', '14:assistant-step1:1', 'reply'),
        chatRow('turn-tail', '9:turn-tail1', slot('conversation.chat.turnTail', { sessionId, turn: { turn: 1 } })),
        // These two are as a later DSH might draw them.
        chatRow('user', 'message/7', copyBar()),
        chatRow('user', '13:input-messagemessage-8', 'no buttons'),
      ),
  )
}

window.__ModuleLoader__ = {
  load({ factory }) {
    const ctx = { get: (name) => services[name], inject: (_names, work) => work(ctx), effect: (begin) => begin() }
    factory(require).apply(ctx)
    require('react-dom/client')
      .createRoot(document.body.appendChild(document.createElement('div')))
      .render(h(Page))
  },
}
