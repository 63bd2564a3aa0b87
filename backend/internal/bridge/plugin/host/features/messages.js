import { canCommand, canLoad, command, load } from '../commands.js'
import { has } from '../control.js'
import { Failure } from '../failure.js'
import { admitImages } from '../images.js'
import { badRequest, idOf, recordOf, textOf } from '../input.js'

/** @import { Host } from '../host.js' */
/** @import { Feature } from '../../types/host.js' */
/** @typedef {{ type: string, text: string, name: string, mediaType: string, data: string }} Part */

const PART_TYPES = ['text', 'image', 'file']
const REMEMBERED_PROMPTS = 256

/**
 * Sends conversations the user's messages.
 * @type {Feature}
 */
export function messages(host) {
  /** @type {Map<string, Promise<void>>} */
  const sent = new Map()

  /**
   * @param {string} id
   * @param {string} requestId
   * @param {Part[]} parts
   */
  function sendOnce(id, requestId, parts) {
    const key = `${id} ${requestId}`
    const sending = sent.get(key) ?? send(host, id, requestId, parts)
    sent.set(key, sending)
    sending.catch(() => sent.delete(key))
    for (const old of [...sent.keys()].slice(0, -REMEMBERED_PROMPTS)) sent.delete(old)
    return sending
  }

  return [
    {
      capability: 'prompt',
      when: () => canCommand(host, 'prompt') && canLoad(host),
      operations: {
        'check-prompt': async ({ id, parts }) => void (await admit(host, idOf(id), partsOf(parts))),
        prompt: ({ id, request, parts }) => sendOnce(idOf(id), idOf(request), partsOf(parts)),
      },
    },
    { capability: 'upload', when: () => canUpload(host), operations: {} },
  ]
}

/** @param {Host} host */
function canUpload(host) {
  return has(host.get('fileUploads'), 'upload')
}

/**
 * @param {unknown} input
 * @returns {Part[]}
 */
function partsOf(input) {
  if (!Array.isArray(input) || input.length === 0) throw badRequest('parts')
  return input.map(recordOf).map(({ type, text, name, mediaType, data }) => {
    if (!PART_TYPES.includes(textOf(type))) throw badRequest('parts')
    return {
      type: textOf(type),
      text: textOf(text),
      name: textOf(name),
      mediaType: textOf(mediaType),
      data: textOf(data),
    }
  })
}

/**
 * Gives the agent that can take a message. Keeper asks this before a rewind, which cannot be taken back.
 * @param {Host} host
 * @param {string} id
 * @param {Part[]} parts
 */
async function admit(host, id, parts) {
  // The second generation would accept it, and never run it.
  if (host.get('workspaceRegistry')?.archivedSessionIds.includes(id)) {
    throw new Failure('refused', 'bridge-prompt-archived')
  }
  if (parts.some(({ type }) => type === 'file') && !canUpload(host)) {
    throw new Failure('unavailable', 'bridge-cannot-upload')
  }
  const agent = await load(host, id)
  const images = parts.filter(({ type }) => type === 'image')
  await admitImages(host, agent, images)
  return agent
}

/**
 * @param {Host} host
 * @param {string} id
 * @param {string} requestId
 * @param {Part[]} parts
 */
async function send(host, id, requestId, parts) {
  const agent = await admit(host, id, parts)
  const content = []
  for (const { type, text, name, mediaType, data } of parts) {
    const file = name ? { data, name } : { data }
    if (type === 'text') content.push({ type, text })
    else if (type === 'image') content.push({ type, mediaType, ...file })
    else
      content.push({ type, receiptId: (await host.get('fileUploads')?.upload(agent, file, host.unloaded))?.receiptId })
  }
  await command(host, 'prompt', { sessionId: id, mode: 'queue', content, requestId })
}
