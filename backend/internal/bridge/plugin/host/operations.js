import { residents } from './busy.js'
import { Failure } from './failure.js'

/** @import { Host } from './host.js' */
/** @import { Offer, Operation } from '../types/host.js' */

/**
 * Gathers the features' operations, each behind the capability that it needs, and adds the handshake.
 * @param {Host} host
 * @param {Offer[]} offers
 * @returns {Map<string, Operation>}
 */
export function operationsOf(host, offers) {
  /** @param {Offer} offer */
  const isPossible = ({ when }) => when === undefined || host.attempt(when) === true

  /** @type {Map<string, Operation>} */
  const operations = new Map()
  for (const offer of offers) {
    for (const [name, operation] of Object.entries(offer.operations)) {
      operations.set(name, (input, call) => {
        if (!isPossible(offer)) throw new Failure('unavailable', `bridge-cannot-${offer.capability}`)
        return operation(input, call)
      })
    }
  }
  operations.set('check', () => true)
  operations.set('handshake', async () => ({
    pid: process.pid,
    home: host.home,
    package: host.packageName,
    awaitsPage: !!host.get('webServer') && !host.pages.wasReached,
    profile: host.get('profileContext')?.name ?? '',
    started: host.started,
    can: Object.fromEntries(
      offers.filter(({ capability }) => capability).map((offer) => [offer.capability, isPossible(offer)]),
    ),
    resident: await residents(host),
    waiting: Object.fromEntries([...host.feed.waits].map(({ session, kind }) => [session, kind])),
  }))
  return operations
}
