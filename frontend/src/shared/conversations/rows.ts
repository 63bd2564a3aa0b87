import type { Conversation } from '../backend/types'
import { workspaceName, type Row } from '../table/row'
import type { Translate } from '../wording/i18n'

/** A row that may stand for a conversation, and then gets its star, badges and menu. */
export interface ListedRow extends Row {
  conversation?: Conversation
}

interface Named {
  id: string
  title?: string | null
  /** Set if the id is a bin entry's. */
  binEntry?: { kind: string; id?: string | null }
}

/** With no title, the start of the id tells conversations and bin entries apart. Any other kind of id is shown whole. */
export function nameOf({ title, binEntry, id: ownId }: Named, t: Translate): string {
  if (binEntry?.kind === 'cleanup') return t('bin.cleanupName')
  if (binEntry?.kind === 'attachments') return t('disk.attachments.list')
  const id = binEntry?.id || ownId
  if (id === 'configuration') return t('backups.configuration')
  if (id === 'scheduled-tasks') return t('backups.tasks')
  if (title) return title
  const start = /^(?:session-)?([0-9a-f]{8})(?:-|$)/.exec(id)?.[1]
  return start ? t('conversation.untitled', { id: start }) : id
}

/** What a list's filter box looks at besides the name. */
export const labelsText = ({ tags, note }: { tags: string[]; note?: string }) => [...tags, note ?? ''].join('\n')

export function conversationRow(conversation: Conversation, t: Translate): ListedRow {
  return {
    key: conversation.id,
    id: conversation.id,
    name: nameOf(conversation, t),
    keywords: labelsText(conversation),
    bytes: conversation.bytes,
    idleSince: conversation.idleSince,
    files: conversation.files,
    workspace: workspaceName(conversation),
    time: conversation.lastActivityAt,
    blocked: conversation.queued ? t('conversation.alreadyQueued') : undefined,
    conversation,
  }
}

/** Leaves out blank conversations, and subagents unless their parent is gone. */
export const isListed = ({ orphan, origin, blank }: Conversation) => orphan || (origin !== 'subagent' && !blank)
