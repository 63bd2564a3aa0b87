import {
  Archive,
  ArchiveRestore,
  BookOpen,
  Copy,
  FileArchive,
  FolderInput,
  FolderOpen,
  Lock,
  LockOpen,
  MessageSquareShare,
  Pencil,
  Star,
  StarOff,
  StickyNote,
  Tags,
  Trash2,
} from 'lucide-react'
import { handingOver, openViewer } from '../../viewer/open'
import * as api from '../backend/api'
import { conversationsQuery, queryClient, reload } from '../backend/queries'
import { copyText, reveal } from '../backend/system'
import type { Conversation } from '../backend/types'
import { applyWithUndo, review } from '../changes/changes'
import { reportFailure } from '../controls/toasts'
import { openLabels } from '../labels/open'
import type { MenuItem } from '../table/row'
import { explain, t } from '../wording/i18n'

const markOne = (action: string, id: string) =>
  api.Conversations.Mark(action, [id])
    .then(({ items: [item] }) => item?.why && item.status !== 'done' && reportFailure(item.why), reportFailure)
    .then(reload)

/** The star shows at once. If saving it fails, reading again takes it back. */
export async function toggleFavorite({ id, favorite }: Conversation) {
  queryClient.setQueryData<Conversation[]>(conversationsQuery.queryKey, (all) =>
    all?.map((other) => (other.id === id ? { ...other, favorite: !favorite } : other)),
  )
  await markOne(favorite ? 'unfavorite' : 'favorite', id)
}

export const openLocationItem = (path: string): MenuItem => ({
  label: t('common.openLocation'),
  icon: FolderOpen,
  run: () => reveal(path),
})

export const copyPathItem = (path: string): MenuItem => ({
  label: t('common.copyPath'),
  icon: Copy,
  run: () => copyText(path),
})

/** For a row that is no conversation. */
export const pathItems = (path: string): MenuItem[] => [copyPathItem(path), openLocationItem(path)]

/** The row menu's items that take a conversation elsewhere. A subagent goes only with its conversation. */
function transferItems({ id, origin, locked, queued }: Conversation): MenuItem[] {
  if (origin === 'subagent') return []
  return [
    {
      label: t('transfer.move.button'),
      icon: FolderInput,
      disabledBecause: locked ? t('transfer.move.locked') : queued ? t('conversation.alreadyQueued') : undefined,
      run: () => review({ action: 'move', ids: [id] }),
    },
    { label: t('transfer.export.button'), icon: FileArchive, run: () => review({ action: 'export', ids: [id] }) },
  ]
}

function labelItems({ id, origin, why }: Conversation): MenuItem[] {
  return [
    {
      label: t('labels.rename.open'),
      icon: Pencil,
      key: 'F2',
      disabledBecause: origin === 'subagent' ? t('labels.rename.subagent') : why ? explain(why) : undefined,
      run: () => openLabels('rename', [id]),
    },
    { label: t('labels.tags.open'), icon: Tags, run: () => openLabels('tags', [id]) },
    { label: t('labels.note.open'), icon: StickyNote, run: () => openLabels('note', [id]) },
  ]
}

/** `ofList` are the items that one list adds. */
export function conversationMenu(conversation: Conversation, ofList: MenuItem[] = []): MenuItem[][] {
  const { id, log, favorite, locked, archived, queued, undeletable } = conversation
  const ids = [id]
  const waits = queued ? t('conversation.alreadyQueued') : undefined
  const noLog = log ? undefined : t('conversation.noLog')
  const archiving = archived ? 'unarchive' : 'archive'
  return [
    [
      { id: 'read', label: t('conversation.open'), icon: BookOpen, run: () => openViewer(id) },
      { label: t('handover.open'), icon: MessageSquareShare, run: () => handingOver.set(id) },
    ],
    ofList,
    labelItems(conversation),
    [
      {
        id: 'star',
        label: t(favorite ? 'conversation.unstar' : 'conversation.star'),
        icon: favorite ? StarOff : Star,
        run: () => void toggleFavorite(conversation),
      },
      {
        label: t(locked ? 'conversation.unlock' : 'conversation.lock'),
        icon: locked ? LockOpen : Lock,
        run: () => void markOne(locked ? 'unlock' : 'lock', id),
      },
      { label: t('conversation.copy'), icon: Copy, run: () => copyText(`${id}\n${log}`.trim()) },
      { ...openLocationItem(log), disabledBecause: noLog },
    ],
    transferItems(conversation),
    [
      {
        id: 'archive',
        label: t(`changes.action.${archiving}`),
        icon: archived ? ArchiveRestore : Archive,
        disabledBecause: waits,
        run: () => void applyWithUndo({ action: archiving, ids }),
      },
      {
        label: t('conversation.delete'),
        icon: Trash2,
        destroys: true,
        disabledBecause: undeletable ? explain(undeletable) : queued === 'delete' ? waits : undefined,
        run: () => review({ action: 'delete', ids }),
      },
    ],
  ]
}
