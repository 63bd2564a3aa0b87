import type { ComponentType } from 'react'
import { firstPaint } from './painted'
import { createStore, useStore } from './store'

const parts: (() => Promise<void>)[] = []

/** Loads now what would load after the first paint. */
export const loadAllParts = () => Promise.all(parts.map((load) => load()))

/** Loads a component's code after the first paint. React.lazy would hold it back for 300 ms. */
export function loadedLater<P extends object>(importIt: () => Promise<ComponentType<P>>) {
  const code = createStore<{ Loaded?: ComponentType<P>; failure?: Error }>({})
  let loading: Promise<void> | undefined
  const load = () =>
    (loading ??= importIt().then(
      (Loaded) => code.set({ Loaded }),
      (failure: Error) => code.set({ failure }),
    ))
  parts.push(load)
  void firstPaint.then(load)
  return function Later(props: P) {
    const { Loaded, failure } = useStore(code)
    if (failure) throw failure
    return Loaded && <Loaded {...props} />
  }
}
