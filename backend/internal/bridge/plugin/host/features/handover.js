import { canCommand, canLoad, command, load } from '../commands.js'
import { Failure, pastFirstChange } from '../failure.js'
import { idOf, realFolder, textOf } from '../input.js'
import { applySetup, checkSetup, readSetup } from '../setup.js'

/** @import { Host } from '../host.js' */
/** @import { Feature } from '../../types/host.js' */

/** DSH's two generations spell this code with a different separator. */
const PRESET_REFUSAL = /^agent-preset[-/](not-found|invalid)$/

/**
 * Creates the conversation that continues another. Its folder and all that it may do are copied from the old one, so
 * no request can grant a permission.
 * @type {Feature}
 */
export function handover(host) {
  return [
    {
      capability: 'create',
      when: () => canCommand(host, 'create', 'rename') && canLoad(host),
      operations: {
        create: ({ from, workspace, title }) => create(host, idOf(from), textOf(workspace), textOf(title)),
      },
    },
  ]
}

/**
 * @param {Host} host
 * @param {string} from
 * @param {string} workspaceId
 * @param {string} title
 */
async function create(host, from, workspaceId, title) {
  const setup = await readSetup(host, from)
  // DSH would make a folder that is missing.
  const folder = await realFolder(setup.cwd)
  if (workspaceId && host.get('workspaceRegistry')?.get(workspaceId)?.path !== folder) {
    throw new Failure('refused', 'bridge-no-workspace')
  }
  await checkSetup(host, setup)

  const place = workspaceId ? { workspaceId } : { cwd: setup.cwd }
  const { agentPreset } = setup
  let lostPreset = ''
  const { sessionId } = await command(host, 'create', agentPreset ? { ...place, agentPreset } : place).catch(
    (error) => {
      if (!agentPreset || !PRESET_REFUSAL.test(error?.code)) throw error
      lostPreset = agentPreset
      return command(host, 'create', place)
    },
  )
  await applySetup(host, await load(host, sessionId), setup)
  if (title) await pastFirstChange(() => command(host, 'rename', { sessionId, title }))
  return { id: sessionId, lostPreset }
}
