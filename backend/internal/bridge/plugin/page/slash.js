import { quietly } from './quietly.js'
import { words } from './words.js'

/** @import { PageContext, Parts, SlashCommand } from '../types/page.js' */

/**
 * Adds /rewind, which lists the user's messages and opens Keeper's dialog for one. It is the page's alone, so it writes
 * nothing to the log. It gives way to another plugin's, because DSH's whole menu fails if two commands have one name.
 * @param {PageContext} ctx
 * @param {Parts} parts
 */
export function addRewindCommand(ctx, { controls, link, navigation }) {
  const commands = ctx.get('commandUi')
  /** @type {SlashCommand} */
  const command = {
    name: 'rewind',
    get description() {
      return ctx.get('uiWorkspace') ? () => words().rewind : words().rewind
    },
    available: ({ sessionId }) =>
      controls.offers('rewind') &&
      navigation.isOwnConversation(sessionId) &&
      commands?.directory?.resolve !== undefined &&
      // DSH calls this as it builds its menu, and that method is private.
      quietly(() => !commands.directory?.resolve?.(sessionId, 'rewind')) === true,
    ui: {
      kind: 'popupSelect',
      async options({ sessionId }) {
        const prompts = await link.call('prompts', { id: sessionId })
        return prompts.map(({ id, turn, text }) => ({ id, label: text || words().noText, detail: words().turn(turn) }))
      },
      async onSelect({ id: message }, { sessionId: id }) {
        if (!(await link.call('launch', { action: 'undo', id, message }))) throw new Error(words().notStarted)
      },
    },
  }
  const register = () => {
    // By the time that Keeper's state has come, the other plugins have their commands.
    if (!link.state) return
    stopWaiting()
    try {
      commands?.register(command)
    } catch {
      // Another plugin has the name.
    }
  }
  const stopWaiting = link.subscribe(register)
  register()
}
