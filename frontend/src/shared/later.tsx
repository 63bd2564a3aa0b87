import { useEffect, type ComponentType } from 'react'
import { firstPaint } from './painted'
import { createStore, useStore } from './store'

const parts: (() => Promise<void>)[] = []

/** Loads now what would load after the first paint. */
export const loadAllParts = () => Promise.all(parts.map((load) => load()))

type Import<P> = () => Promise<ComponentType<P>>

/** React.lazy would hold a component back for 300 ms. */
function loadable<P extends object>(importIt: Import<P>, Meanwhile: ComponentType<P> = () => null) {
  const code = createStore<{ Loaded?: ComponentType<P>; failure?: Error }>({})
  let loading: Promise<void> | undefined
  const load = () =>
    (loading ??= importIt().then(
      (Loaded) => code.set({ Loaded }),
      (failure: Error) => code.set({ failure }),
    ))
  function Loadable(props: P) {
    const { Loaded = Meanwhile, failure } = useStore(code)
    if (failure) throw failure
    return <Loaded {...props} />
  }
  return { Loadable, load }
}

/** Loads a component's code when it is first drawn. */
export function loadedOnDemand<P extends object>(importIt: Import<P>) {
  const { Loadable, load } = loadable(importIt)
  return function OnDemand(props: P) {
    useEffect(() => void load(), [])
    return <Loadable {...props} />
  }
}

/** Loads it after the first paint, so that it is there when it is needed. */
export function loadedLater<P extends object>(importIt: Import<P>, Meanwhile?: ComponentType<NoInfer<P>>) {
  const { Loadable, load } = loadable(importIt, Meanwhile)
  parts.push(load)
  void firstPaint.then(load)
  return Loadable
}
