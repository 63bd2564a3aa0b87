import { QueryClientProvider } from '@tanstack/react-query'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { EventsOn } from '../../wailsjs/runtime/runtime'
import { App } from './App'
import { applyPreferences } from './appearance'
import { fixWebKitShiftTab, keepFocus } from './keepFocus'
import { ignoreAccidentalInput } from './accidentalInput'
import * as api from '../shared/backend/api'
import { loadKept } from '../shared/backend/kept'
import { queryClient } from '../shared/backend/queries'
import { startup } from '../shared/backend/startup'
import { preferences } from '../shared/settings/preferences'
import { resume, showTarget } from './resume'

/** Drawing the page without its first answers, and then again with them, takes longer than a short wait. */
const ANSWERS_WAIT_MS = 100

export async function start(root: HTMLElement, answers: Promise<unknown>) {
  const [first] = await Promise.all([api.Homes.Startup(), loadKept()])
  startup.set(first)
  preferences.set(first.preferences)
  applyPreferences(first)
  keepFocus()
  fixWebKitShiftTab()
  ignoreAccidentalInput()
  resume()
  EventsOn('show', () => void showTarget())
  await showTarget()
  await Promise.race([answers, new Promise((goOn) => setTimeout(goOn, ANSWERS_WAIT_MS))])
  createRoot(root).render(
    <StrictMode>
      <QueryClientProvider client={queryClient}>
        <App />
      </QueryClientProvider>
    </StrictMode>,
  )
}
