import { activity } from './features/activity.js'
import { archive } from './features/archive.js'
import { cache } from './features/cache.js'
import { checkpoints } from './features/checkpoints.js'
import { drafts } from './features/drafts.js'
import { events } from './features/events.js'
import { fork } from './features/fork.js'
import { handover } from './features/handover.js'
import { hold } from './features/hold.js'
import { listing } from './features/listing.js'
import { membership } from './features/membership.js'
import { messages } from './features/messages.js'
import { navigation } from './features/navigation.js'
import { pageChannel } from './features/page-channel.js'
import { rename } from './features/rename.js'
import { rewind } from './features/rewind.js'
import { snapshots } from './features/snapshots.js'
import { turns } from './features/turns.js'
import { waiting } from './features/waiting.js'
import { workspaces } from './features/workspaces.js'
import { Host } from './host.js'
import { operationsOf } from './operations.js'
import { announce } from './presence.js'
import { within } from './control.js'
import { serve } from './server.js'

/** @import { Context, Feature } from '../types/host.js' */

/** @type {Feature[]} */
const features = [
  activity,
  archive,
  cache,
  // It must come first, and so hear an answer before a checkpoint holds that up. A Reject could otherwise overtake it.
  waiting,
  checkpoints,
  drafts,
  events,
  fork,
  handover,
  hold,
  listing,
  membership,
  messages,
  navigation,
  pageChannel,
  rename,
  rewind,
  snapshots,
  turns,
  workspaces,
]

const BOOT_TIMEOUT_MS = 15_000

/** @param {Context} ctx */
export function start(ctx) {
  const host = new Host(ctx)
  // A feature that fails in this DSH loses only its own capabilities.
  const offers = features.flatMap((feature) => host.attempt(() => feature(host)) ?? [])
  host.attempt(async () => {
    const endpoint = await serve(host, operationsOf(host, offers))
    // While DSH boots its services are missing, which Keeper would take for lost capabilities.
    const loaded = host.get('loader')?.await?.()
    await within(
      BOOT_TIMEOUT_MS,
      loaded?.then(() => (host.started = true)),
    )
    if (!host.unloaded.aborted) announce(host, endpoint)
  })
}
