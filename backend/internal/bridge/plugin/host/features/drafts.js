import { has } from '../control.js'
import { Failure } from '../failure.js'

/** @import { Host } from '../host.js' */
/** @import { Feature } from '../../types/host.js' */

/**
 * Tells which attachments belong to unsent messages. The second generation has those only in memory.
 * @type {Feature}
 */
export function drafts(host) {
  return [{ operations: { 'unsent-attachments': () => unsentAttachments(host) } }]
}

/**
 * Gives their SHA-256 digests. It fails for a shape that it does not know, since no digest would pass for none.
 * @param {Host} host
 */
function unsentAttachments(host) {
  const uploads = host.get('fileUploads')
  if (!uploads) return []
  const unknown = new Failure('unavailable', 'bridge-uploads-unknown')
  const sessions = host.get('sessions')
  if (!sessions || !has(uploads.stagedFiles, 'get')) throw unknown
  return sessions
    .list()
    .flatMap((session) => [...(uploads.stagedFiles?.get(session)?.values() ?? [])])
    .flatMap((upload) => {
      const digests = JSON.stringify(upload).match(/(?<=sha256:)[0-9a-f]{64}/g)
      if (!digests) throw unknown
      return digests
    })
}
