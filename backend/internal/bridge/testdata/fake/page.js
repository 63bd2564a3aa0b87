// A stand-in for the page of DSH 0.2: a sidebar whose rows have a menu slot, and a selection that uiWorkspace owns.
const { createElement, useState } = require('react')

const listeners = new Set()
const slots = {}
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

const services = {
  connection: { rpc: { call } },
  sessions: {
    list: {
      getSnapshot: () => ({
        byId: Object.fromEntries(ids.map((id) => [id, { id, retainedBy: id === selected ? { mainView: 1 } : {} }])),
      }),
      subscribe: (listener) => (listeners.add(listener), () => listeners.delete(listener)),
    },
  },
  slots: { inject: (_name, register) => register(), register: ({ name }, component) => (slots[name] = component) },
  uiWorkspace: { openSession: select, clearMain: () => select(undefined) },
}

function Row({ id }) {
  const menu = useState(false)
  const props = { sessionId: id, displayTitle: id, useMenuOpenState: () => menu }
  return createElement(
    'div',
    { onClick: () => select(id) },
    createElement('button', { onClick: (click) => (click.stopPropagation(), menu[1](true)) }, `Menu of ${id}`),
    menu[0] &&
      createElement('div', { role: 'menu' }, createElement(slots['sidebar.workspaces.session.menu.item'], props)),
  )
}

function group(key, title, members) {
  const rows = members.map((id) => createElement(Row, { id, key: id }))
  const header = createElement('div', { 'data-row-key': `workspace:${key}` }, title)
  return createElement('div', { key }, header, createElement('div', { role: 'group' }, rows))
}

/** A reply's reasoning is a row of its own, which shares only the node's key. */
function chatRow(key, part) {
  const keys = { 'data-chat-flow-key': part ? JSON.stringify([key, part]) : key, 'data-chat-node-key': key }
  return createElement('p', { key: part ?? key, ...keys }, part ?? 'reply')
}

window.__ModuleLoader__ = {
  load({ factory }) {
    const ctx = { get: (name) => services[name], inject: (_names, work) => work(ctx), effect: (begin) => begin() }
    factory(require).apply(ctx)
    const root = require('react-dom/client').createRoot(document.body.appendChild(document.createElement('nav')))
    const chat = [chatRow('14:assistant-step1:1', 'reasoning'), chatRow('14:assistant-step1:1')]
    root.render([group('here', 'Project', ids), group('', 'Ungrouped', ['stray']), ...chat])
  },
}
