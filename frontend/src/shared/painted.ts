import { createStore } from './store'

/** Whether the first screen has been painted. What it can do without waits for this. */
export const painted = createStore(false)
export const firstPaint = new Promise<void>((resolve) => painted.subscribe(resolve))
