import { command } from './commands.js'
import { detailOf, Failure } from './failure.js'

/** @import { Host } from './host.js' */
/** @import { Agent } from '../types/host.js' */

/**
 * Refuses the images that DSH would refuse with their message.
 * @param {Host} host
 * @param {Agent} agent
 * @param {{ name: string, mediaType: string, data: string }[]} images
 */
export async function admitImages(host, agent, images) {
  if (images.length === 0) return
  const chosen = await modelOf(host, agent)
  const info = chosen && (await host.get('llm')?.resolveModelInfo?.(chosen.provider, chosen.model))
  if (chosen && info?.inputModalities?.includes('image') === false) {
    throw new Failure('refused', 'bridge-prompt-no-images', { model: chosen.model })
  }

  const attachments = host.get('attachments')
  const { maxImagesPerMessage = Infinity, maxMessageImageBytes = Infinity, mediaTypes } = attachments?.imageLimits ?? {}
  if (images.length > maxImagesPerMessage) {
    throw new Failure('refused', 'bridge-prompt-many-images', { limit: String(maxImagesPerMessage) })
  }
  if (images.reduce((sum, { data }) => sum + Buffer.byteLength(data, 'base64'), 0) > maxMessageImageBytes) {
    const limit = (maxMessageImageBytes / 2 ** 20).toLocaleString('en')
    throw new Failure('refused', 'bridge-prompt-large-images', { limit })
  }
  for (const { name, mediaType, data } of images) {
    try {
      if (mediaTypes?.includes(mediaType) === false) throw new Error(mediaType)
      await attachments?.validateImage?.({ data: Buffer.from(data, 'base64'), mediaType })
    } catch (error) {
      throw new Failure('refused', 'bridge-attachment-refused', { name, detail: detailOf(error) })
    }
  }
}

/**
 * Gives the model that the next message goes to.
 * @param {Host} host
 * @param {Agent} agent
 */
export async function modelOf(host, agent) {
  const controller = host.get('sessionController')
  if (!controller) return (await command(host, 'models', { sessionId: agent.id })).current
  // Until 0.2.1, the controller kept the choice to itself.
  return agent.model ? agent.model.current() : controller.agents?.selectionFor?.(agent).current
}
