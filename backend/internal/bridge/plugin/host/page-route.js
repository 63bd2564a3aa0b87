// The route on DSH's own server through which its page calls the plugin. It speaks as `connection.rpc.call` expects.
// `connection.rpc.handle` would do all this, but throws from DSH 0.1.5 on.

import { detailOf } from './failure.js'
import { readInput, recordOf } from './input.js'

/** @import { IncomingMessage, ServerResponse } from 'node:http' */
/** @import { Host } from './host.js' */
/** @import { Services } from '../types/host.js' */
/** @typedef {(name: string, input: unknown, caller: Caller) => Promise<unknown>} Answerer */
/** @typedef {{ closed: AbortSignal, isLocal: boolean }} Caller */

/** It lies outside /api, whose open requests the desktop app's updater waits for. */
const PATH = '/dsh-keeper'
const MAX_BODY_BYTES = 1 << 20
const LOOPBACK = /^(localhost|\[::1\]|127(\.\d{1,3}){3})(:\d+)?$/

/**
 * Serves the route whenever DSH has a page.
 * @param {Host} host
 * @param {Answerer} answer
 */
export function routePage(host, answer) {
  host.using(['connection', 'webServer'], (ctx, gone) => {
    const connection = ctx.get('connection') ?? {}
    const withdraw = ctx.get('webServer')?.register({
      kind: 'prefix',
      path: PATH,
      handler: (request, response) =>
        void host.attempt(() => respond(connection, request, response, answer).finally(() => response.end())),
    })
    host.whenAborted(gone, () => {
      withdraw?.()
      host.pages.wake()
    })
  })
}

/**
 * @param {Services['connection']} connection
 * @param {IncomingMessage} request
 * @param {ServerResponse} response
 * @param {Answerer} answer
 */
async function respond(connection, request, response, answer) {
  const closing = new AbortController()
  request.on('error', () => {})
  response.on('error', () => {}).on('close', () => closing.abort())
  // This is the status too if DSH's check throws.
  response.statusCode = 403
  const refusal = refusalOfPeer(connection, request) ?? refusalOfForm(request)
  if (refusal) return void response.writeHead(refusal)

  const { rpcId, method, payload } = await readInput(request, MAX_BODY_BYTES).catch(() => recordOf({}))
  const isCall = typeof rpcId === 'string' && typeof method === 'string' && request.url === `${PATH}/${method}`
  if (!isCall) return void response.writeHead(400)
  const result = await answer(method, payload, { closed: closing.signal, isLocal: isLocal(request) }).then(
    (value) => ({ ok: true, value }),
    (error) => ({ ok: false, error: { code: 'internal', message: detailOf(error), details: {} } }),
  )
  response.writeHead(200, { 'content-type': 'application/json' })
  response.write(JSON.stringify({ type: 'server-response', rpcId, result }))
}

/**
 * DSH's server does not authenticate requests to a plugin's route.
 * @param {Services['connection']} connection
 * @param {IncomingMessage} request
 */
function refusalOfPeer(connection, request) {
  if (connection.admit) {
    const { rejection, peer } = connection.admit(request)
    // Before DSH had guests, a peer had no principal.
    return rejection ?? (peer && (!peer.principal || peer.principal.kind === 'owner') ? undefined : 403)
  }
  // The first generation trusts its own pages on this machine, and only its later builds have a sign-in.
  const { host = '', origin = `http://${host}`, 'sec-fetch-site': site } = request.headers
  const isOwnPage = LOOPBACK.test(host) && origin.replace(/^https?:\/\//, '') === host && site !== 'cross-site'
  return isOwnPage ? connection.requestRejection?.(request) : 403
}

/**
 * Says whether a page is on this machine, where Keeper's window would open.
 * @param {IncomingMessage} request
 */
function isLocal({ socket, headers }) {
  const isForwarded = ['forwarded', 'x-forwarded-for', 'x-real-ip'].some((name) => name in headers)
  return !isForwarded && socket.remoteAddress === socket.localAddress
}

/** @param {IncomingMessage} request */
function refusalOfForm({ method, headers }) {
  if (method !== 'POST') return 405
  return headers['content-type']?.startsWith('application/json') ? undefined : 415
}
