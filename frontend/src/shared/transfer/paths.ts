/** Explorer's "Copy as path" adds double quotes, a terminal single ones, and a Chinese keyboard curly ones. */
const QUOTED = /^(?:["“”](.*)["“”]|'(.*)')$/s
/** A path that is copied from the Properties dialog of Windows starts with one of these unseen marks. */
const DIRECTION_MARKS = /^[\s\u200e\u200f\u202a-\u202e]+|[\s\u200e\u200f\u202a-\u202e]+$/g

const trim = (text: string) => text.replace(DIRECTION_MARKS, '')

/** A path as it was meant, from how it was typed or pasted. */
export const tidyPath = (typed: string) => trim(trim(typed).replace(QUOTED, '$1$2'))

/** Any other path would start from wherever Keeper was launched. */
export const isWholePath = (path: string, platform: string) =>
  platform === 'windows' ? /^([a-z]:|[\\/])[\\/]/i.test(path) : path.startsWith('/')
