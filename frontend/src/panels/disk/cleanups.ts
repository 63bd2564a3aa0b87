import { askPanel } from '../../shared/panel/visit'
import { showPanel } from '../../shared/settings/preferences'

export const views = ['home', 'generations', 'attachments'] as const
export type View = (typeof views)[number]

/** The way to each part's cleanup. The sentence of a part that is not here says why it has none. */
export const cleanupsOf = (show: (view: View) => void): Record<string, (() => void) | undefined> => ({
  logs: () => showPanel('delete'),
  'older-generations': () => show('generations'),
  snapshots: () => askPanel('snapshots', 'snapshots'),
  checkpoints: () => askPanel('snapshots', 'checkpoints'),
  attachments: () => show('attachments'),
  caches: () => showPanel('cache'),
  bin: () => showPanel('bin'),
  other: () => showPanel('cache'),
})
