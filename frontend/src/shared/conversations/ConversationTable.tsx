import { Star } from 'lucide-react'
import { openViewer } from '../../viewer/open'
import { QueuedBadge } from '../changes/QueuedBadge'
import { IconButton } from '../controls/Button'
import type { MenuItem } from '../table/row'
import { Table, type TableProps } from '../table/Table'
import { useTranslation } from '../wording/i18n'
import { ConversationBadges } from './ConversationBadges'
import { RowLabels } from './ConversationLabels'
import { conversationMenu, toggleFavorite } from './menu'
import type { ListedRow } from './rows'
import './conversations.css'

interface Props<R extends ListedRow> extends Omit<TableProps<R>, 'menu' | 'shortcut' | 'badges' | 'opener'> {
  /** The list's own items, which come before the conversation's. */
  menu?: (row: R) => MenuItem[]
  /** Drops the badge that every row would have. */
  allArchived?: boolean
}

/** The table, with what every conversation has in every list: its star, its badges, its labels and its menu. */
export function ConversationTable<R extends ListedRow>({ menu, allArchived, ...table }: Props<R>) {
  const { t } = useTranslation()
  return (
    <Table
      {...table}
      badges={({ id, conversation }) =>
        conversation ? (
          <>
            <ConversationBadges conversation={conversation} saysArchived={!allArchived} />
            <RowLabels {...conversation} />
          </>
        ) : (
          <QueuedBadge id={id} />
        )
      }
      menu={(row) => (row.conversation ? conversationMenu(row.conversation, menu?.(row)) : [menu?.(row) ?? []])}
      opener={({ conversation }) => conversation && (() => openViewer(conversation.id))}
      shortcut={({ conversation }) =>
        conversation && (
          <IconButton
            icon={Star}
            className="icon-button star"
            tabIndex={-1}
            label={t('conversation.favorite')}
            aria-pressed={conversation.favorite}
            onClick={() => void toggleFavorite(conversation)}
          />
        )
      }
    />
  )
}
