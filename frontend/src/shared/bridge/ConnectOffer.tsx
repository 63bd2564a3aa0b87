import { BridgeLine } from './BridgeLine'
import { LoginLine } from './LoginLine'

/** Offers the bridge and the start at login, which both keep changes from waiting in the queue. */
export function ConnectOffer() {
  return (
    <div className="card">
      <BridgeLine />
      <LoginLine />
    </div>
  )
}
