import { QueryClientProvider } from '@tanstack/react-query'
import { StrictMode } from 'react'
import { flushSync } from 'react-dom'
import { createRoot } from 'react-dom/client'
import { EventsOn } from '../../wailsjs/runtime/runtime'
import { App } from './App'
import { applyPreferences } from './appearance'
import { fixWebKitShiftTab, keepFocus } from './keepFocus'
import { ignoreAccidentalInput } from './accidentalInput'
import * as api from '../shared/backend/api'
import { takeKept } from '../shared/backend/kept'
import { queryClient } from '../shared/backend/queries'
import { startup } from '../shared/backend/startup'
import type { Startup } from '../shared/backend/types'
import { loadAllParts } from '../shared/later'
import { painted } from '../shared/painted'
import { preferences } from '../shared/settings/preferences'
import { loadChinese } from '../shared/wording/i18n'
import { resume, showTarget } from './resume'

/** Drawing the page without its first answers, and then again with them, takes longer than a short wait. */
const ANSWERS_WAIT_MS = 100
const PAINT_WAIT_MS = 500

export async function start(
  root: HTMLElement,
  opening: Promise<[Startup, Record<string, string>]>,
  answers: Promise<unknown>,
) {
  const [first, kept] = await opening
  takeKept(kept)
  startup.set(first)
  preferences.set(first.preferences)
  await applyPreferences(first)
  keepFocus()
  fixWebKitShiftTab()
  ignoreAccidentalInput()
  resume()
  EventsOn('show', () => void showTarget())
  const { dialog } = await showTarget()
  // The first script has only this panel.
  if (dialog || preferences.get().panel !== 'conversations') await loadAllParts()
  await Promise.race([answers, new Promise((goOn) => setTimeout(goOn, ANSWERS_WAIT_MS))])
  flushSync(() =>
    createRoot(root).render(
      <StrictMode>
        <QueryClientProvider client={queryClient}>
          <App />
        </QueryClientProvider>
      </StrictMode>,
    ),
  )
  // A slow list is drawn after the frame, and what was put off must not get ahead of it.
  await Promise.race([answers, new Promise((goOn) => setTimeout(goOn, PAINT_WAIT_MS))])
  await afterPaint()
  painted.set(true)
  void api.Homes.Painted()
  await Promise.all([loadAllParts(), loadChinese()])
  root.dataset.loaded = ''
}

/** A frame is on the screen once the next has begun. A hidden window gets no frame. */
const afterPaint = () =>
  new Promise((goOn) => {
    requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(goOn)))
    setTimeout(goOn, PAINT_WAIT_MS)
  })
