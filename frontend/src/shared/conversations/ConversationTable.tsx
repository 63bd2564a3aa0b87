import { Star } from 'lucide-react'
import { useTranslation } from 'react-i18next'
import { openViewer } from '../../viewer/open'
import { QueuedBadge } from '../changes/QueuedBadge'
import { IconButton } from '../controls/Button'
import type { MenuItem } from '../table/row'
import { Table, type TableProps } from '../table/Table'
import { ConversationBadges } from './ConversationBadges'
import { conversationMenu, toggleFavorite } from './menu'
import type { ListedRow } from './rows'
import './conversations.css'

interface Props<R extends ListedRow> extends Omit<TableProps<R>, 'menu' | 'shortcut' | 'badges' | 'opener'> {
  /** The list's own items, which come before the conversation's. */
  menu?: (row: R) => MenuItem[]
  /** Drops the badge that every row would have. */
  allArchived?: boolean
}

/** The table, with what every conversation has in every list: its star, its badges and its menu. */
export function ConversationTable<R extends ListedRow>({ menu, allArchived, ...table }: Props<R>) {
  const { t } = useTranslation()
  return (
    <Table
      {...table}
      badges={({ id, conversation }) =>
        conversation ? (
          <ConversationBadges conversation={conversation} saysArchived={!allArchived} />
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
