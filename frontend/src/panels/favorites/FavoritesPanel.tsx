import { useMemo } from 'react'
import { useKept } from '../../shared/backend/kept'
import { useConversations } from '../../shared/backend/queries'
import { Checkbox } from '../../shared/controls/Checkbox'
import { SearchField } from '../../shared/controls/SearchField'
import { ArchivedFilter, passes, type Filter } from '../../shared/conversations/ArchivedFilter'
import { ConversationTable } from '../../shared/conversations/ConversationTable'
import { conversationRow, isListed } from '../../shared/conversations/rows'
import { amountOf } from '../../shared/panel/amounts'
import { Footer, Panel, Toolbar } from '../../shared/panel/Panel'
import { searchRows } from '../../shared/table/row'
import { useTranslation } from '../../shared/wording/i18n'

export function FavoritesPanel() {
  const { t } = useTranslation()
  const conversations = useConversations()
  const [filter, setFilter] = useKept<Filter>('filter', 'all')
  const [query, setQuery] = useKept('query', '')
  const [withOthers, setWithOthers] = useKept('withOthers', false)
  const filtered = useMemo(
    () =>
      (conversations.data ?? [])
        .filter((conversation) => conversation.favorite || (withOthers && isListed(conversation)))
        .filter(({ archived }) => passes(filter, archived))
        .map((conversation) => ({ ...conversationRow(conversation, t), time: conversation.favoritedAt })),
    [conversations.data, filter, withOthers, t],
  )
  const rows = useMemo(() => searchRows(filtered, query), [filtered, query])

  return (
    <Panel id="favorites">
      <Toolbar summary={conversations.data && t('conversation.amount', amountOf(rows))}>
        <ArchivedFilter value={filter} onChange={setFilter} />
        <SearchField value={query} onChange={setQuery} />
      </Toolbar>
      <ConversationTable
        label={t('favorites.title')}
        rows={rows}
        filters={[query, filter, withOthers]}
        source={conversations}
        firstSort={{ column: 'time', descending: true }}
        timeMeaning={t('table.time.starred')}
        empty={filtered.length > 0 ? t('common.noMatch', { query }) : t(`favorites.empty.${filter}`)}
      />
      <Footer buttons={<span className="muted">{t('favorites.protected')}</span>}>
        <Checkbox label={t('favorites.withOthers')} checked={withOthers} onChange={setWithOthers} />
      </Footer>
    </Panel>
  )
}
