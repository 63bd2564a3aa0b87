import { useEffect, useEffectEvent } from 'react'
import { placedVisits, reopenViewer, type Visit } from '../../viewer/open'
import { startup } from '../backend/startup'
import { preferences, showPanel } from '../settings/preferences'
import { createStore, useStore } from '../store'

/** What was on screen before a short visit to the panel `to`. */
let before: { to: string; panel: string; visits: Visit[] } | undefined

/** What a command has asked of a panel that may not be drawn yet. */
const asked = createStore<{ panel: string; name: string } | undefined>(undefined)

preferences.subscribe(() => {
  const { panel } = preferences.get()
  if (before?.to !== panel) before = undefined
  if (asked.get() && asked.get()?.panel !== panel) asked.set(undefined)
})
startup.subscribe(() => {
  before = undefined
  asked.set(undefined)
})

/** Shows a panel so that endVisit can return to the panel or the conversation that is on screen now. */
export function visitPanel(to: string) {
  const [{ panel }, visits] = [preferences.get(), placedVisits()]
  showPanel(to)
  if (panel !== to || visits.length > 0) before = { to, panel, visits }
}

/** False if the panel on screen was not opened by visitPanel. */
export function endVisit(): boolean {
  if (!before) return false
  const { panel, visits } = before
  before = undefined
  showPanel(panel)
  reopenViewer(visits)
  return true
}

/** Shows a panel, and has it do what it offers under this name with useAsked. */
export function askPanel(panel: string, name: string) {
  showPanel(panel)
  asked.set({ panel, name })
}

/** Offers askPanel something that needs the panel's own state. It waits until `isReady`. */
export function useAsked(name: string, act: () => unknown, isReady = true) {
  const isAsked = useStore(asked)?.name === name
  const answer = useEffectEvent(() => {
    if (asked.get()?.name !== name) return
    asked.set(undefined)
    void act()
  })
  useEffect(() => {
    if (isAsked && isReady) answer()
  }, [isAsked, isReady])
}
