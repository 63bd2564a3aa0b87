import { QueryClientProvider } from '@tanstack/react-query'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { EventsOn } from '../../wailsjs/runtime/runtime'
import { App } from './App'
import { followPreferences } from './appearance'
import { freeShiftTab, keepFocus } from './keepFocus'
import { ignoreUnmeantInput } from './unmeantInput'
import { api } from '../shared/backend/api'
import { followBackend } from '../shared/backend/events'
import { queryClient } from '../shared/backend/queries'
import { startup } from '../shared/backend/startup'
import { preferences } from '../shared/settings/preferences'
import { openViewer } from '../viewer/open'

async function showWanted() {
  const id = await api.TakeConversation()
  if (id) openViewer(id)
}

async function start(root: HTMLElement) {
  const first = await api.Startup()
  startup.set(first)
  preferences.set(first.preferences)
  followPreferences(first)
  followBackend()
  keepFocus()
  freeShiftTab()
  ignoreUnmeantInput()
  EventsOn('show', () => void showWanted())
  void showWanted()
  createRoot(root).render(
    <StrictMode>
      <QueryClientProvider client={queryClient}>
        <App />
      </QueryClientProvider>
    </StrictMode>,
  )
}

void start(document.getElementById('root')!)
