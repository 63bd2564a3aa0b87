import { Failure } from './failure.js'
import { has } from './control.js'

/** @import { Host } from './host.js' */
/** @import { Registry, Workspace } from '../types/host.js' */

/**
 * Runs one change to the registry, after those that came before it.
 * @template T
 * @param {Host} host
 * @param {(registry: Registry) => Promise<T>} change
 */
export function edit(host, change) {
  return host.edits.run(() => {
    const registry = host.get('workspaceRegistry')
    if (!registry) throw new Failure('unavailable', 'bridge-lost', { pid: String(process.pid) })
    return change(registry)
  })
}

/** @param {Registry | undefined} registry */
export function canEditLists(registry) {
  return has(registry, 'enqueueOperation', 'setState') && !!registry?.state
}

/** @param {Registry | undefined} registry */
export function canUnarchive(registry) {
  return has(registry, 'unarchiveSession') || canEditLists(registry)
}

/**
 * Writes the archive list itself. DSH's pages follow, but no service hears of an archive.
 * @param {Registry} registry
 * @param {string} id
 * @param {boolean} archived
 */
export async function setArchived(registry, id, archived) {
  const without = (/** @type {string[]} */ ids) => ids.filter((other) => other !== id)
  await registry.enqueueOperation?.(async () => {
    const archivedSessionIds = [...without(registry.archivedSessionIds), ...(archived ? [id] : [])]
    const pins = registry.pinnedSessionIds && { pinnedSessionIds: without(registry.pinnedSessionIds) }
    await registry.setState?.({ ...registry.state, archivedSessionIds, ...pins })
  })
}

/**
 * @param {Registry} registry
 * @param {string} id
 */
export async function unarchive(registry, id) {
  if (!registry.archivedSessionIds.includes(id)) return
  // The first generation has no call for this.
  await (registry.unarchiveSession ? registry.unarchiveSession(id) : setArchived(registry, id, false))
}

/**
 * A workspace's list hides the ids whose folder DSH cannot find. They are in the file all the same, and one id in two
 * workspaces there stops DSH from starting.
 * @param {Workspace} workspace
 */
function storedIds(workspace) {
  return workspace.record?.sessionIds ?? workspace.sessionIds
}

/**
 * @param {Registry} registry
 * @param {string} id
 * @param {Workspace} [except]
 */
export async function detach(registry, id, except) {
  for (const workspace of registry.list()) {
    if (workspace.id === except?.id || !storedIds(workspace).includes(id)) continue
    const hidesOthers = storedIds(workspace).length > workspace.sessionIds.length
    if (hidesOthers && workspace.host?.table) {
      // DSH's own call drops every hidden id too, which would empty a workspace whose drive is unplugged.
      workspace.record = await workspace.host.table().update(workspace.id, (record) => ({
        ...record,
        sessionIds: record.sessionIds.filter((other) => other !== id),
        updatedAt: new Date().toISOString(),
      }))
    } else {
      await workspace.detachSession(id)
    }
  }
}
