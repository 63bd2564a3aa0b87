import { requireIdle } from '../busy.js'
import { Failure } from '../failure.js'
import { idOf } from '../input.js'
import { canEditLists, canUnarchive, edit, setArchived, unarchive } from '../registry.js'
import { has } from '../control.js'

/** @import { Host } from '../host.js' */
/** @import { Feature, Registry } from '../../types/host.js' */

/**
 * Archives, unarchives and pins, and reports the archives that are made in DSH itself.
 * @type {Feature}
 */
export function archive(host) {
  /** @type {Set<string>} */
  const ours = new Set()
  reportArchives(host, ours)

  /**
   * @param {Registry} registry
   * @param {string} id
   * @param {boolean} quietly keeps DSH from removing the git worktree that the conversation made
   */
  async function archiveIdle(registry, id, quietly) {
    if (registry.archivedSessionIds.includes(id)) return
    await requireIdle(host, [id])
    ours.add(id)
    try {
      await (quietly ? setArchived(registry, id, true) : registry.archiveSession(id))
    } catch (error) {
      // The second generation looks again, and may find work that has only just begun.
      const { activity } = /** @type {{ activity?: { kind: string }[] }} */ (error)
      throw activity
        ? new Failure('busy', 'bridge-busy', { id }, [...new Set(activity.map(({ kind }) => kind))])
        : error
    } finally {
      ours.delete(id)
    }
  }

  return [
    {
      capability: 'archive',
      when: () => has(host.get('workspaceRegistry'), 'archiveSession'),
      operations: { archive: ({ id }) => edit(host, (registry) => archiveIdle(registry, idOf(id), false)) },
    },
    {
      capability: 'keep-worktree',
      when: () => canEditLists(host.get('workspaceRegistry')),
      operations: { 'archive-quietly': ({ id }) => edit(host, (registry) => archiveIdle(registry, idOf(id), true)) },
    },
    {
      capability: 'unarchive',
      when: () => canUnarchive(host.get('workspaceRegistry')),
      operations: { unarchive: ({ id }) => edit(host, (registry) => unarchive(registry, idOf(id))) },
    },
    {
      capability: 'pin',
      when: () => has(host.get('workspaceRegistry'), 'pinSession'),
      operations: { pin: ({ id }) => edit(host, async (registry) => registry.pinSession?.(idOf(id))) },
    },
  ]
}

/**
 * @param {Host} host
 * @param {Set<string>} ours the ids that Keeper is archiving at this moment
 */
function reportArchives(host, ours) {
  /** @type {Set<string> | undefined} */
  let known
  host.using(['workspaceRegistry'], (ctx, gone) => {
    known = new Set(ctx.get('workspaceRegistry')?.archivedSessionIds)
    host.whenAborted(gone, () => (known = undefined))
  })
  host.on('domain/changed', ({ domain, value }) => {
    if (domain !== 'workspace' || !known || !value?.archivedSessionIds) return
    const before = known
    known = new Set(value.archivedSessionIds)
    for (const id of known) if (!before.has(id) && !ours.has(id)) host.feed.publish({ kind: 'archived', session: id })
  })
}
