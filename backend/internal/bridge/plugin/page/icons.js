const STAR = 'M8 1.9l1.9 3.9 4.3.6-3.1 3 .7 4.3L8 11.7l-3.8 2 .7-4.3-3.1-3 4.3-.6z'
const BELL = 'M3 11.5h10l-1.2-1.8V6.3a3.8 3.8 0 0 0-7.6 0v3.4zM6.6 13.8h2.8'
const DOT = 'M8 5.5a2.5 2.5 0 1 0 .01 0'
const PIN = 'M5.5 2h5M6.3 2v4L4 9.5h8L9.7 6V2M8 9.5V14'
const BOX = 'M2 3h12v3H2zM3 6v7h10V6M6.5 8.5h3'
const LOCK =
  'M4.5 7h7a1.3 1.3 0 0 1 1.3 1.3v4.2a1.3 1.3 0 0 1-1.3 1.3h-7a1.3 1.3 0 0 1-1.3-1.3V8.3A1.3 1.3 0 0 1 4.5 7z'

/** Outlines on a grid of 16, as DSH's are. Its own icons change their names between versions. */
const OUTLINES = {
  undo: 'M5.5 2.5l-3.3 3.3 3.3 3.3M2.2 5.8h7.7a3.9 3.9 0 0 1 0 7.8H6.5',
  edit: 'M2.2 13.8l.7-3.3 7.8-7.8a1.84 1.84 0 0 1 2.6 2.6l-7.8 7.8zM9.6 3.8l2.6 2.6',
  withdraw: 'M1.5 8C3 5.2 5.3 3.8 8 3.8s5 1.4 6.5 4.2C13 10.8 10.7 12.2 8 12.2S3 10.8 1.5 8zM2.7 2.2l10.6 11.6',
  changes:
    'M9.5 1.8H4.5a1.3 1.3 0 0 0-1.3 1.3v9.8a1.3 1.3 0 0 0 1.3 1.3h7a1.3 1.3 0 0 0 1.3-1.3V5.1zM6 7h4M8 5v4M6 11.5h4',
  star: STAR,
  starred: STAR,
  lock: `${LOCK}M5.3 7V4.8a2.7 2.7 0 0 1 5.4 0V7`,
  unlock: `${LOCK}M5.3 7V4.8a2.7 2.7 0 0 1 5.2-1`,
  copy: 'M3.5 5.5h6a1 1 0 0 1 1 1v6.3a1 1 0 0 1-1 1h-6a1 1 0 0 1-1-1V6.5a1 1 0 0 1 1-1zM5.5 2.5h6.5a1.5 1.5 0 0 1 1.5 1.5v6.5',
  handover: 'M7 2.8H3.5a1.3 1.3 0 0 0-1.3 1.3v9.7l2.6-2.3h7.7a1.3 1.3 0 0 0 1.3-1.3V9M10 2.2h3.8V6M13.8 2.2L9 7',
  move: 'M1.8 4a1.2 1.2 0 0 1 1.2-1.2h3l1.5 1.7H13a1.2 1.2 0 0 1 1.2 1.2V12a1.2 1.2 0 0 1-1.2 1.2H3A1.2 1.2 0 0 1 1.8 12zM5.3 8.9h5M8.6 7.1l1.8 1.8-1.8 1.8',
  export: 'M8 10V2.2M5 5l3-2.8L11 5M2.5 9.5v3a1.3 1.3 0 0 0 1.3 1.3h8.4a1.3 1.3 0 0 0 1.3-1.3v-3',
  delete:
    'M2.2 4.2h11.6M6 4.2v-2h4v2M3.7 4.2l.6 8.5a1.2 1.2 0 0 0 1.2 1.1h5a1.2 1.2 0 0 0 1.2-1.1l.6-8.5M6.6 7v4M9.4 7v4',
  keeper: 'M8 1.7l5.3 1.9v4.2c0 3-2 5.2-5.3 6.5C4.7 13 2.7 10.8 2.7 7.8V3.6zM5.8 7.9l1.6 1.6 2.9-3',
  tidy: 'M13.8 2.2L9 7M7.3 5.7l3 3M7.8 6.2C6 7.6 4 8.4 2 8.6c.6 2.7 2.7 4.8 5.4 5.4.4-2.2 1.2-4.1 2.4-5.8M6 10l-2 2',
  clock: 'M8 2a6 6 0 1 0 .01 0M8 4.8V8l2.2 1.4',
  settings: 'M2 4.8h6.2M11.8 4.8H14M10 3a1.8 1.8 0 1 0 .01 0M2 11.2h2.2M7.8 11.2H14M6 9.4a1.8 1.8 0 1 0 .01 0',
  bell: BELL,
  muted: `${BELL}M2.2 2l11.6 12`,
  more: 'M3 7.5a.5.5 0 1 0 .01 0M8 7.5a.5.5 0 1 0 .01 0M13 7.5a.5.5 0 1 0 .01 0',
  pin: PIN,
  unpin: `${PIN}M2.2 2l11.6 12`,
  fork: 'M4 2v12M12 2v2.5a3 3 0 0 1-3 3H7a3 3 0 0 0-3 3',
  archive: BOX,
  unarchive: BOX,
  idle: '',
  waiting: DOT,
  running: 'M8 4.5A3.5 3.5 0 1 1 4.5 8',
  finished: DOT,
  check: 'M2.8 8.5l3.4 3.4 7-7.6',
  close: 'M3.5 3.5l9 9M12.5 3.5l-9 9',
}

/** @typedef {keyof typeof OUTLINES} IconName */

/** @param {IconName} name */
export function drawIcon(name) {
  const namespace = 'http://www.w3.org/2000/svg'
  const icon = document.createElementNS(namespace, 'svg')
  icon.setAttribute('viewBox', '0 0 16 16')
  icon.setAttribute('aria-hidden', 'true')
  icon.setAttribute('class', `dsh-keeper-icon dsh-keeper-${name}`)
  icon.appendChild(document.createElementNS(namespace, 'path')).setAttribute('d', OUTLINES[name])
  return icon
}
