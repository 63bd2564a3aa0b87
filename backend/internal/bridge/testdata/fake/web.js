import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'

const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8')

const REACT = {
  react: 'react/cjs/react.production.js',
  scheduler: 'scheduler/cjs/scheduler.production.js',
  'react-dom': 'react-dom/cjs/react-dom.production.js',
  'react-dom/client': 'react-dom/cjs/react-dom-client.production.js',
}

/** The window's own copy of React, in the order that its modules need each other. */
function reactScript() {
  const modules = Object.entries(REACT).map(([name, path]) => {
    const source = read(`../../../../../frontend/node_modules/${path}`)
    return `((exports) => {${source}\n})(modules['${name}'] = {});`
  })
  return `const modules = {}, require = (name) => modules[name];${modules.join('')}`
}

/** The cookie names its principal. DSH 0.2.0 has peers without one. */
function admit({ headers }) {
  const isOwnOrigin = headers.origin === undefined || headers.origin === `http://${headers.host}`
  if (!isOwnOrigin || headers['sec-fetch-site'] === 'cross-site') return { rejection: 403 }
  const kind = /\bpeer=(\w+)/.exec(headers.cookie ?? '')?.[1]
  if (!kind) return { rejection: 401 }
  return { peer: kind === 'unnamed' ? {} : { principal: { kind } } }
}

function handle() {
  throw new Error('cannot get property "webServer" without inject')
}

/** Serves a page with the plugin's half in it, and gives the two services that connect the halves. */
export async function servePage(clientScript, dsh) {
  const routes = new Map()
  const pages = {
    '/': () => `<!doctype html><html lang="en"><meta charset="utf-8"><body><script src="/page.js"></script>`,
    '/page.js': () =>
      `${reactScript()}const ids = ${JSON.stringify([...dsh.logs.keys()])};${read('page.js')};${readFileSync(clientScript)}`,
  }
  // A route gets every request, with no check of who sends it.
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost')
    const route = routes.get(`/${pathname.split('/')[1]}`)
    if (route) return route.handler(request, response)
    if (searchParams.has('token')) return response.writeHead(303, { location: '/', 'set-cookie': 'peer=owner' }).end()
    response.writeHead(pages[pathname] ? 200 : 404).end(pages[pathname]?.())
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.address()
  function register(route) {
    if (route.kind !== 'prefix' || routes.has(route.path)) throw new Error(`cannot register ${route.path}`)
    routes.set(route.path, route)
    return () => void routes.delete(route.path)
  }
  return {
    webServer: { port, register, getOrigin: () => `http://127.0.0.1:${port}` },
    connection: { admit, rpc: { handle } },
  }
}
