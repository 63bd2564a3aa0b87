import { realpath } from 'node:fs/promises'
import { Failure, pastFirstChange } from '../failure.js'
import { idOf } from '../input.js'
import { storedHeader } from '../logs.js'
import { canUnarchive, detach, edit, unarchive } from '../registry.js'
import { has } from '../control.js'
import { refreshSidebar } from '../sidebar.js'

/** @import { Host } from '../host.js' */
/** @import { Feature, Header, Registry, Workspace } from '../../types/host.js' */

/**
 * Puts a conversation in a workspace, or takes its id out of every list.
 * @type {Feature}
 */
export function membership(host) {
  /** @param {string[]} methods */
  const workspacesHave = (methods) => {
    const registry = host.get('workspaceRegistry')
    return !!registry?.list?.().every((workspace) => has(workspace, ...methods))
  }
  return [
    {
      capability: 'attach',
      when: () => workspacesHave(['attachSession', 'detachSession', 'insertSessionBefore']),
      operations: {
        attach: ({ id, workspace, before }) =>
          edit(host, (registry) => attach(host, registry, idOf(id), idOf(workspace), before)),
      },
    },
    {
      capability: 'forget',
      when: () => workspacesHave(['detachSession']) && canUnarchive(host.get('workspaceRegistry')),
      operations: { forget: ({ id }) => edit(host, (registry) => forget(host, registry, idOf(id))) },
    },
  ]
}

/**
 * @param {Host} host
 * @param {Registry} registry
 * @param {string} id
 * @param {string} workspaceId
 * @param {unknown} before
 */
async function attach(host, registry, id, workspaceId, before) {
  const workspace = registry.get(workspaceId)
  if (!workspace) throw new Failure('refused', 'bridge-no-workspace')
  const isMember = workspace.sessionIds.includes(id)
  const header = isMember ? undefined : await fittingHeader(host, registry, id, workspace)
  await pastFirstChange(async () => {
    // One id in two workspaces stops DSH from starting.
    await detach(registry, id, workspace)
    if (header) {
      // The registry remembers headers, and where each one's folder was when DSH started.
      await registry.indexHeader?.(header)
      await workspace.attachSession(id)
    }
    await workspace.insertSessionBefore(
      id,
      workspace.sessionIds.find((other) => other === before),
    )
  })
}

/**
 * Gives a conversation's header, or refuses as DSH would, but before anything has changed.
 * @param {Host} host
 * @param {Registry} registry
 * @param {string} id
 * @param {Workspace} workspace
 */
async function fittingHeader(host, registry, id, workspace) {
  /** @param {Header} header */
  const fits = async ({ cwd }) => cwd !== undefined && (await realpath(cwd).catch(() => '')) === workspace.path
  const remembered = host.get('sessions')?.get(id)?.header ?? registry.headers?.get(id)
  if (remembered && (await fits(remembered))) return remembered

  const header = await storedHeader(host, id)
  if (!header) throw new Failure('refused', 'bridge-no-conversation', { id })
  if (!(await fits(header))) {
    throw new Failure('refused', 'bridge-other-folder', { cwd: header.cwd ?? '', path: workspace.path })
  }
  return header
}

/**
 * @param {Host} host
 * @param {Registry} registry
 * @param {string} id
 */
function forget(host, registry, id) {
  // The row goes first, or it would show under Ungrouped once it is detached and unarchived.
  return pastFirstChange(async () => {
    await refreshSidebar(host, [], [id])
    await detach(registry, id)
    if (registry.pinnedSessionIds?.includes(id)) await registry.unpinSession?.(id)
    await unarchive(registry, id)
  })
}
