import { has } from '../control.js'
import { pastFirstChange } from '../failure.js'
import { idOf, idsOf, realFolder, textOf } from '../input.js'
import { storedHeader } from '../logs.js'
import { edit } from '../registry.js'

/** @import { Host } from '../host.js' */
/** @import { Feature, Registry } from '../../types/host.js' */

/**
 * Adds and removes workspaces, and has DSH follow conversations to other folders.
 * @type {Feature}
 */
export function workspaces(host) {
  return [
    {
      capability: 'workspace',
      when: () => has(host.get('workspaceRegistry'), 'create', 'delete'),
      operations: {
        'create-workspace': ({ folder, title, before }) =>
          edit(host, async (registry) => create(registry, await realFolder(folder), textOf(title), textOf(before))),
        'remove-workspace': ({ id }) => edit(host, (registry) => registry.delete(idOf(id))),
      },
    },
    {
      capability: 'move',
      when: () => has(host.get('workspaceRegistry'), 'indexHeader'),
      operations: { 'reread-headers': ({ ids }) => edit(host, (registry) => reread(host, registry, idsOf(ids))) },
    },
  ]
}

/**
 * @param {Registry} registry
 * @param {string} path
 * @param {string} title
 * @param {string} before
 */
async function create(registry, path, title, before) {
  const known = registry.list().find((workspace) => workspace.path === path)
  if (known) return known.id
  const { id } = await registry.create(path, title || undefined)
  if (registry.get(before)) await pastFirstChange(async () => registry.insertBefore?.(id, before))
  return id
}

/**
 * The registry remembers each header's folder, and drops a member whose folder is not its workspace's.
 * @param {Host} host
 * @param {Registry} registry
 * @param {string[]} ids
 */
async function reread(host, registry, ids) {
  for (const id of ids) {
    const header = await storedHeader(host, id)
    if (header) await registry.indexHeader?.(header)
  }
}
