import './app/base.css'
import * as api from './shared/backend/api'
import { subscribeToBackend } from './shared/backend/events'
import { askAhead } from './shared/backend/queries'

/** The backend answers while the rest of the page loads. */
function load() {
  subscribeToBackend()
  const opening = Promise.all([api.Homes.Startup(), api.Resume.Kept()])
  const answers = askAhead()
  void import('./app/start').then(({ start }) => start(document.getElementById('root')!, opening, answers))
}

// A hidden window gets no frame, so a Keeper that starts in the tray loads the page only when it is opened.
if (document.hidden) requestAnimationFrame(load)
else load()
