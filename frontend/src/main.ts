import './app/base.css'

// A hidden window gets no frame, so a Keeper that starts in the tray loads the page only when it is opened.
requestAnimationFrame(() => void import('./app/start'))
