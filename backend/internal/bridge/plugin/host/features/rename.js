import { canCommand, command } from '../commands.js'
import { has } from '../control.js'
import { pastFirstChange } from '../failure.js'
import { idOf, textOf } from '../input.js'

/** @import { Host } from '../host.js' */
/** @import { Feature } from '../../types/host.js' */

/**
 * Renames by DSH's own command, which loads a cold conversation, leaves a running turn alone and tells every page.
 * @type {Feature}
 */
export function rename(host) {
  return [
    {
      capability: 'rename',
      when: () => canCommand(host, 'rename') && has(host.get('sessions'), 'flush'),
      operations: { rename: ({ id, title }) => renameAndSave(host, idOf(id), textOf(title)) },
    },
  ]
}

/**
 * Gives the title as DSH took it, once that is on the disk.
 * @param {Host} host
 * @param {string} sessionId
 * @param {string} title
 */
async function renameAndSave(host, sessionId, title) {
  const taken = await command(host, 'rename', { sessionId, title })
  const sessions = host.get('sessions')
  const session = sessions?.get(sessionId)
  await pastFirstChange(async () => session && sessions?.flush(session))
  return taken.title
}
