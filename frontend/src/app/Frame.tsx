import { Activity, useEffect, useState } from 'react'
import { panels } from '../panels'
import { useSearchShortcut } from '../panels/search/shortcut'
import { KeptIn } from '../shared/backend/kept'
import { Labelling } from '../shared/labels/Labelling'
import { loadedLater, loadedOnDemand } from '../shared/later'
import { usePreference } from '../shared/settings/preferences'
import { useStore } from '../shared/store'
import { closeViewer, handingOver, visits } from '../viewer/open'
import { useReturnFocus } from '../viewer/useReturnFocus'
import { AfterPaint } from './AfterPaint'
import { PanelBoundary } from './PanelBoundary'
import { Sidebar } from './Sidebar'

const PlanDialog = loadedLater<object>(async () => (await import('../shared/changes/PlanDialog')).PlanDialog)
const HandoverDialog = loadedLater(async () => (await import('../viewer/HandoverDialog')).HandoverDialog)
const Viewer = loadedOnDemand(async () => (await import('../viewer/Viewer')).Viewer)
const StatusBar = loadedLater(
  async () => (await import('./StatusBar')).StatusBar,
  () => <div className="status-bar" />,
)

const firstPanel = panels.find(({ id }) => id === 'start')!

/** `staleBecause` is why the overview could not be read again. */
export function Frame({ staleBecause }: { staleBecause: Error | null }) {
  const remembered = usePreference('panel')
  const current = panels.find(({ id }) => id === remembered) ?? firstPanel
  const [visited, setVisited] = useState([current])
  if (!visited.includes(current)) setVisited([...visited, current])
  const visit = useStore(visits).at(-1)
  const handover = useStore(handingOver)
  // Close the viewer when the home changes, because its conversation belongs to the old home.
  useEffect(() => closeViewer, [])
  useReturnFocus(!!visit)
  useSearchShortcut()
  return (
    <div className="frame">
      <AfterPaint meanwhile={<div className="sidebar" />}>
        <Sidebar current={current.id} />
      </AfterPaint>
      <main>
        {visited.map(({ id, Content }) => (
          // A hidden panel keeps its state, and asks the backend for nothing.
          <Activity key={id} mode={id === current.id ? 'visible' : 'hidden'}>
            <PanelBoundary>
              <KeptIn value={id}>
                <Content />
              </KeptIn>
            </PanelBoundary>
          </Activity>
        ))}
        {visit && (
          <PanelBoundary key={visit.id}>
            <Viewer visit={visit} />
          </PanelBoundary>
        )}
      </main>
      <StatusBar staleBecause={staleBecause} />
      {handover && <HandoverDialog key={handover} id={handover} />}
      <Labelling />
      <PlanDialog />
    </div>
  )
}
