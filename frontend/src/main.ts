import './app/base.css'
import { subscribeToBackend } from './shared/backend/events'
import { askAhead } from './shared/backend/queries'

/** The backend answers while the rest of the page loads. */
function load() {
  subscribeToBackend()
  const answers = askAhead()
  void import('./app/start').then(({ start }) => start(document.getElementById('root')!, answers))
}

// A hidden window gets no frame, so a Keeper that starts in the tray loads the page only when it is opened.
if (document.hidden) requestAnimationFrame(load)
else load()
