import type { ReactNode } from 'react'
import { painted } from '../shared/painted'
import { useStore } from '../shared/store'

/** Leaves a part of the frame out of the first paint, so that the panel is there sooner. */
export function AfterPaint({ children, meanwhile }: { children: ReactNode; meanwhile?: ReactNode }) {
  return useStore(painted) ? children : meanwhile
}
