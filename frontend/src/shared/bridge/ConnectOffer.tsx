import type { ReactNode } from 'react'
import { BridgeLine } from './BridgeLine'
import { LoginLine } from './LoginLine'

/** Offers the bridge and the start at login, which both keep changes from waiting in the queue. */
export function ConnectOffer({ children }: { children?: ReactNode }) {
  return (
    <div className="card">
      <BridgeLine />
      <LoginLine />
      {children}
    </div>
  )
}
