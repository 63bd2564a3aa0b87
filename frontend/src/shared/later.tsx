import { useEffect, type ComponentType, type ReactNode } from 'react'
import { firstPaint } from './painted'
import { createStore, useStore } from './store'

const parts: (() => Promise<void>)[] = []

/** Loads now what would load after the first paint. */
export const loadAllParts = () => Promise.all(parts.map((load) => load()))

/** Loads a component's code when it is first drawn. React.lazy would hold it back for 300 ms. */
export function loadedOnDemand<P extends object>(importIt: () => Promise<ComponentType<P>>, meanwhile?: ReactNode) {
  const code = createStore<{ Loaded?: ComponentType<P>; failure?: Error }>({})
  let loading: Promise<void> | undefined
  const load = () =>
    (loading ??= importIt().then(
      (Loaded) => code.set({ Loaded }),
      (failure: Error) => code.set({ failure }),
    ))
  function OnDemand(props: P) {
    const { Loaded, failure } = useStore(code)
    useEffect(() => void load(), [])
    if (failure) throw failure
    return Loaded ? <Loaded {...props} /> : meanwhile
  }
  return Object.assign(OnDemand, { load })
}

/** Loads it after the first paint, so that it is there when it is needed. */
export function loadedLater<P extends object>(importIt: () => Promise<ComponentType<P>>, meanwhile?: ReactNode) {
  const Later = loadedOnDemand(importIt, meanwhile)
  parts.push(Later.load)
  void firstPaint.then(Later.load)
  return Later
}
