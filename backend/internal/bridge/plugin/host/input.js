import { realpath, stat } from 'node:fs/promises'
import { isAbsolute } from 'node:path'
import { Failure } from './failure.js'
import { parseJSON } from './json.js'

const MAX_ID_LENGTH = 512

/** @param {string} detail */
export function badRequest(detail) {
  return new Failure('refused', 'bridge-bad-request', { detail })
}

/** @param {unknown} value */
export function idOf(value) {
  if (typeof value !== 'string' || value === '' || value.length > MAX_ID_LENGTH) throw badRequest('id')
  return value
}

/** @param {unknown} value */
export function idsOf(value = []) {
  if (!Array.isArray(value)) throw badRequest('ids')
  return [...new Set(value.map(idOf))]
}

/** @param {unknown} value */
export function textOf(value = '') {
  if (typeof value !== 'string') throw badRequest('text')
  return value
}

/**
 * Gives the path of a folder that exists, as DSH spells a workspace's.
 * @param {unknown} value
 */
export async function realFolder(value) {
  const path = textOf(value)
  const found = isAbsolute(path) ? await stat(path).catch(() => undefined) : undefined
  if (!found?.isDirectory()) throw new Failure('refused', 'bridge-no-folder', { path })
  return realpath(path)
}

/**
 * An id that is safe as a program's argument and as a folder's name.
 * @param {unknown} value
 */
export function plainIdOf(value) {
  const id = idOf(value)
  if (!/^[A-Za-z0-9][\w.-]*$/.test(id)) throw badRequest('id')
  return id
}

/**
 * @param {unknown} value
 * @returns {Record<string, unknown>}
 */
export function recordOf(value) {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) throw badRequest('body')
  return { ...value }
}

/**
 * Reads a request's body, which is a JSON object.
 * @param {AsyncIterable<Buffer>} request
 * @param {number} maxBytes
 */
export async function readInput(request, maxBytes = Infinity) {
  const chunks = []
  let bytes = 0
  for await (const chunk of request) {
    if ((bytes += chunk.length) > maxBytes) throw badRequest('size')
    chunks.push(chunk)
  }
  try {
    return recordOf(parseJSON(Buffer.concat(chunks).toString()))
  } catch (error) {
    throw error instanceof Failure ? error : badRequest('body')
  }
}
