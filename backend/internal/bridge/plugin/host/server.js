import { createHash, randomBytes, timingSafeEqual } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { Failure, failureOf } from './failure.js'
import { readInput } from './input.js'

/** @import { IncomingMessage, ServerResponse } from 'node:http' */
/** @import { Host } from './host.js' */
/** @import { Call, Endpoint, Operation } from '../types/host.js' */

const MAX_BODY_BYTES = 1 << 20
/** Room for ten attachments of 8 MB in base64, and for the surface of a very long log. */
const LARGER_BODIES = new Map([
  ['/prompt', 120 << 20],
  ['/check-prompt', 120 << 20],
  ['/rewind', 16 << 20],
])
/** A reader that falls this far behind is cut off. When it connects again, it hears what is still waiting. */
const MAX_UNSENT_BYTES = 1 << 20
/** Each hold has a connection. */
const MAX_CONNECTIONS = 1024
const HEADERS_TIMEOUT_MS = 10_000
const REQUEST_TIMEOUT_MS = 60_000

/**
 * Serves the operations on a loopback port until the plugin is unloaded.
 * @param {Host} host
 * @param {Map<string, Operation>} operations
 * @returns {Promise<Endpoint>}
 */
export async function serve(host, operations) {
  const endpoint = { port: 0, secret: randomBytes(32).toString('hex') }
  const server = createServer({ requestTimeout: REQUEST_TIMEOUT_MS, connectionsCheckingInterval: HEADERS_TIMEOUT_MS })
  server.headersTimeout = HEADERS_TIMEOUT_MS
  server.maxConnections = MAX_CONNECTIONS
  server.on('error', () => {})
  server.on('connection', (socket) => socket.unref().on('error', () => {}))
  server.on('request', (request, response) => host.attempt(() => answer(request, response, endpoint, operations)))
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  host.whenAborted(host.unloaded, () => server.close().closeAllConnections())
  endpoint.port = /** @type {import('node:net').AddressInfo} */ (server.address()).port
  return endpoint
}

/**
 * @param {IncomingMessage} request
 * @param {ServerResponse} response
 * @param {Endpoint} endpoint
 * @param {Map<string, Operation>} operations
 */
async function answer(request, response, endpoint, operations) {
  const closing = new AbortController()
  request.on('error', () => {})
  response.on('error', () => {}).on('close', () => closing.abort())
  response.setHeader('content-type', 'application/x-ndjson').setHeader('connection', 'close')
  let staysOpen = false
  /** @type {Call} */
  const call = {
    closed: closing.signal,
    keepOpen: () => void (staysOpen = true),
    send(value) {
      if (response.writableLength > MAX_UNSENT_BYTES) response.destroy()
      else response.write(`${JSON.stringify(value)}\n`)
    },
  }
  try {
    response.statusCode = admission(request, endpoint)
    if (response.statusCode !== 200) throw new Failure('unavailable', 'bridge-not-admitted')
    const operation = operations.get(request.url?.slice(1) ?? '')
    if (!operation) throw new Failure('unavailable', 'bridge-unknown-operation')
    call.send({ value: (await operation(await readInput(request), call)) ?? true })
    if (!staysOpen) response.end()
  } catch (error) {
    call.send({ error: failureOf(error).wire })
    response.end()
  }
}

/**
 * Gives the status of the response. A browser always sends an Origin with a POST.
 * @param {IncomingMessage} request
 * @param {Endpoint} endpoint
 */
function admission({ headers, method, url = '' }, { port, secret }) {
  if (headers.origin !== undefined || headers.host !== `127.0.0.1:${port}`) return 403
  if (!timingSafeEqual(digest(headers.authorization ?? ''), digest(`Bearer ${secret}`))) return 401
  if (method !== 'POST') return 405
  if (headers['content-length'] === undefined) return 411
  if (Number(headers['content-length']) > (LARGER_BODIES.get(url) ?? MAX_BODY_BYTES)) return 413
  return 200
}

/** @param {string} text */
function digest(text) {
  return createHash('sha256').update(text).digest()
}
