import { reasonOf } from '../wording/i18n'

/** The reasons that the page acts on, as Go's code does with a `wording.Kind`. Any other is only shown. */
export const reasonKinds = {
  busy: ['bridge-busy', 'running', 'running-kin'],
  cancelled: ['cancelled'],
  noteChanged: ['note-changed'],
  losesTurns: ['backup-loses-turns'],
  inKeepersBin: ['attachments-in-bin'],
  inSystemsBin: ['attachments-in-trash', 'attachments-trash-unread'],
  alreadyStopped: ['stop-idle'],
  withdrawal: ['rewind-branch'],
  rewindQueued: ['rewind-queued'],
} as const

type Kind = keyof typeof reasonKinds

/** Takes a reason, or whatever a call rejected with. */
export function isKind(cause: unknown, kind: Kind) {
  const reason = reasonOf(cause)
  return reasonKinds[kind].some((code) => code === reason?.code)
}

/** Also looks at the reason's causes. */
export const hasKind = (cause: unknown, kind: Kind): boolean =>
  !!cause && (isKind(cause, kind) || hasKind(reasonOf(cause)?.cause, kind))
