import { createContext } from 'react'
import type { Job } from './changes'

/** Set when a change failed, and the dialog has gone back to the page on which it was filled in. */
export const LastFailure = createContext<{ request: Job; cause: unknown } | null>(null)
